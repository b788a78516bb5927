#define XXH_INLINE_ALL
#include <algorithm>

#include <xxhash.h>

#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>

namespace clumen {
namespace {

constexpr std::string_view magic = "CLUMENBC";
constexpr uint64_t version = 1;
constexpr size_t header_bytes = 32;

uint64_t checksum(std::span<const uint8_t> bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace

uint64_t read_word(std::span<const uint8_t> bytes) {
    uint64_t word = 0;
    for (size_t i = 0; i < 8; ++i) word |= uint64_t{bytes[i]} << (8 * i);
    return word;
}

void append_word(std::vector<uint8_t>& bytes, uint64_t word) {
    for (size_t i = 0; i < 8; ++i) bytes.push_back(static_cast<uint8_t>(word >> (8 * i)));
}

std::vector<uint8_t> seal_binary(std::span<const uint8_t> payload) {
    std::vector<uint8_t> container(magic.begin(), magic.end());
    for (const uint64_t word : {version, uint64_t{payload.size()}, checksum(payload)})
        append_word(container, word);
    container.insert(container.end(), payload.begin(), payload.end());
    return container;
}

bool is_binary_container(std::span<const uint8_t> bytes) {
    return bytes.size() >= header_bytes && std::ranges::equal(magic, bytes.first(magic.size()));
}

std::span<const uint8_t> open_binary(std::span<const uint8_t> container) {
    if (!is_binary_container(container)) fail(ErrorCode::BadData, "this is not a clumen program binary");
    if (const uint64_t found = read_word(container.subspan(8)); found != version)
        fail(ErrorCode::BadData, "the program binary has format version {}, but this clumen reads version {}",
             found, version);
    const auto payload = container.subspan(header_bytes);
    if (const uint64_t length = read_word(container.subspan(16)); length != payload.size())
        fail(ErrorCode::BadData, "the program binary should hold {} bytes, but holds {}", length,
             payload.size());
    if (read_word(container.subspan(24)) != checksum(payload))
        fail(ErrorCode::BadData, "the program binary is damaged: its checksum does not match");
    return payload;
}

std::string digest(std::string_view text) {
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace clumen

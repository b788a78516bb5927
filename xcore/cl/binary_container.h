// The wrapper around a driver's program binary. PoCL and rusticl abort the process on a truncated binary, so
// length and checksum are checked before a driver sees one.
//
//   bytes 0-7    "CLUMENBC"
//   bytes 8-15   format version, little-endian: 1
//   bytes 16-23  length of the payload
//   bytes 24-31  XXH3-64 of the payload
//   then         the payload, which bundle.h describes
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clumen {

/// Of eight bytes, little-endian.
uint64_t read_word(std::span<const uint8_t> bytes);
void append_word(std::vector<uint8_t>& bytes, uint64_t word);

std::vector<uint8_t> seal_binary(std::span<const uint8_t> payload);

/// Whether `bytes` start as a container does.
bool is_binary_container(std::span<const uint8_t> bytes);

/// The payload. Throws `ErrorCode::BadData`, saying what is wrong.
std::span<const uint8_t> open_binary(std::span<const uint8_t> container);

/// XXH3-128, as 32 hexadecimal digits.
std::string digest(std::string_view text);

}  // namespace clumen

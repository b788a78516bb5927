#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/program_cache.h>

namespace clumen {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view suffix = ".clbin";
constexpr size_t key_length = 32;

/// Entries, and the temporary files of writers that were killed.
std::vector<fs::directory_entry> own_files(const fs::path& directory) {
    std::vector<fs::directory_entry> files;
    std::error_code absent;
    for (const auto& file : fs::directory_iterator(directory, absent))
        if (file.path().filename().string().find(suffix) == key_length) files.push_back(file);
    return files;
}

uint64_t size_of(const fs::path& file) {
    std::error_code gone;
    const uint64_t size = fs::file_size(file, gone);
    return gone ? 0 : size;
}

}  // namespace

ProgramCache::ProgramCache(fs::path directory) : directory_(std::move(directory)) {}

fs::path ProgramCache::default_directory() {
    if (const char* chosen = std::getenv("CLUMEN_CACHE_DIR")) return chosen;
    if (const char* xdg = std::getenv("XDG_CACHE_HOME"); xdg && *xdg) return fs::path(xdg) / "clumen";
    if (const char* home = std::getenv("HOME"); home && *home) return fs::path(home) / ".cache" / "clumen";
    return {};
}

std::string ProgramCache::key(const DeviceInfo& device, std::string_view source, std::string_view options) {
    return digest(join({device.platform, device.platform_version, device.name, device.version, device.driver,
                        std::string(options), std::string(source)},
                       std::string_view("\0", 1)));
}

std::optional<std::vector<uint8_t>> ProgramCache::load(const std::string& key) const {
    if (directory_.empty()) return std::nullopt;
    // To the open file's end, not to the size of whatever has its name by now.
    const std::ifstream file(directory_ / format("{}{}", key, suffix), std::ios::binary);
    std::ostringstream contents;
    if (!(contents << file.rdbuf())) return std::nullopt;
    return std::vector<uint8_t>(contents.view().begin(), contents.view().end());
}

void ProgramCache::store(const std::string& key, std::span<const uint8_t> binary) const {
    if (directory_.empty()) return;
    const fs::path path = directory_ / format("{}{}", key, suffix);
    // Readers see a whole entry or none, since it gets its name only once it is written.
    const fs::path temporary = format("{}.{:08x}", path.string(), std::random_device{}());
    std::error_code error;
    fs::create_directories(directory_, error);
    std::ofstream file(temporary, std::ios::binary);
    file.write(reinterpret_cast<const char*>(binary.data()), static_cast<std::streamsize>(binary.size()));
    file.close();
    if (file) fs::rename(temporary, path, error);
    if (file && !error) return;
    fs::remove(temporary, error);
    log(LogLevel::Info, format("cannot write {}, so the program will be compiled again", path.string()));
}

ProgramCache::Usage ProgramCache::usage() const {
    Usage usage;
    for (const auto& file : own_files(directory_)) {
        usage.entries += file.path().extension() == suffix;
        usage.bytes += size_of(file);
    }
    return usage;
}

ProgramCache::Usage ProgramCache::clear() const {
    const Usage before = usage();
    for (const auto& file : own_files(directory_)) {
        std::error_code error;
        fs::remove(file, error);
        if (error) fail(ErrorCode::Io, "cannot remove {}: {}", file.path().string(), error.message());
    }
    return before;
}

}  // namespace clumen

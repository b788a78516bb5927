#include <cstdlib>

#include <clumen/base/files.h>
#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/cl/binary_container.h>
#include <clumen/cl/cache_entries.h>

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

fs::path autotune_file(const std::string& key) {
    return fs::path("autotune") / (key + ".json");
}

std::optional<std::string> read_if_there(const fs::path& directory, const fs::path& name) {
    if (directory.empty()) return std::nullopt;
    try {
        return read_file(directory / name);
    } catch (const Error&) {
        return std::nullopt;
    }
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

std::string cache_key(const DeviceInfo& device, std::string_view source, std::string_view options) {
    return digest(join({device.platform, device.platform_version, device.name, device.version, device.driver,
                        std::string(options), std::string(source)},
                       std::string_view("\0", 1)));
}

std::optional<std::vector<uint8_t>> load_entry(const ProgramCache& cache, const std::string& key) {
    const auto contents = read_if_there(cache.directory(), formatted("{}{}", key, suffix));
    if (!contents) return std::nullopt;
    return std::vector<uint8_t>(contents->begin(), contents->end());
}

void store_entry(const ProgramCache& cache, const std::string& key, std::span<const uint8_t> binary) {
    if (cache.directory().empty()) return;
    try {
        replace_file(cache.directory() / formatted("{}{}", key, suffix),
                     {reinterpret_cast<const char*>(binary.data()), binary.size()});
    } catch (const Error& error) {
        log(LogLevel::Info, formatted("{}, so the program will be compiled again", error.what()));
    }
}

std::optional<std::string> load_autotuning(const ProgramCache& cache, const std::string& key) {
    return read_if_there(cache.directory(), autotune_file(key));
}

fs::path store_autotuning(const ProgramCache& cache, const std::string& key, std::string_view text) {
    if (cache.directory().empty()) return {};
    replace_file(cache.directory() / autotune_file(key), text);
    return cache.directory() / autotune_file(key);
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

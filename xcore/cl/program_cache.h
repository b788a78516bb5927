#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <clumen/cl/device.h>

namespace clumen {

/// Compiled programs on disk, one checksummed file each. Any number of processes may share a folder. A folder
/// that cannot be written, or a damaged entry, costs a compile and nothing else.
class CLUMEN_API ProgramCache {
public:
    struct Usage {
        size_t entries = 0;
        uint64_t bytes = 0;
    };

    /// An empty path turns the cache off.
    explicit ProgramCache(std::filesystem::path directory = default_directory());

    /// `$CLUMEN_CACHE_DIR`, else `$XDG_CACHE_HOME/clumen`, else `~/.cache/clumen`.
    static std::filesystem::path default_directory();

    /// Names the binary that `device` and its driver make of this source.
    static std::string key(const DeviceInfo& device, std::string_view source, std::string_view options);

    std::optional<std::vector<uint8_t>> load(const std::string& key) const;
    void store(const std::string& key, std::span<const uint8_t> binary) const;

    /// Tuning results take minutes to find, so they are kept apart, in `tuning/`, and `clear` leaves them.
    std::optional<std::string> load_tuning(const std::string& key) const;
    std::filesystem::path store_tuning(const std::string& key, std::string_view text) const;

    const std::filesystem::path& directory() const noexcept { return directory_; }
    Usage usage() const;
    /// Removes the entries, and no other file. Returns what they took.
    Usage clear() const;

private:
    std::filesystem::path directory_;
};

}  // namespace clumen

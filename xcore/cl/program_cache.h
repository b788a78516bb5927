#pragma once

#include <cstdint>
#include <filesystem>

#include <clumen/base/api.h>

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

    const std::filesystem::path& directory() const noexcept { return directory_; }
    Usage usage() const;
    /// Removes the programs, and no other file: autotune's results take minutes to find. Returns what they
    /// took.
    Usage clear() const;

private:
    std::filesystem::path directory_;
};

}  // namespace clumen

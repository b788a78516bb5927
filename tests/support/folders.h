// Where tests find their files. Both are settled at start-up, since some tests change the current folder.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace clumen::test {

inline std::filesystem::path folder_named_by(const char* variable, const std::filesystem::path& otherwise) {
    const char* chosen = std::getenv(variable);
    return std::filesystem::absolute(chosen ? chosen : otherwise);
}

/// As `make check` sets it, or else the current folder.
inline const std::filesystem::path source_folder = folder_named_by("srcdir", ".");
/// Real captures, which are not part of the source tree and may be absent.
inline const std::filesystem::path data_folder =
    folder_named_by("CLUMEN_TEST_DATA", source_folder / "../shared/data");

}  // namespace clumen::test

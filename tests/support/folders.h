// Where tests find their files. None depends on the current folder, which some tests change.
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

/// The build tree that this program lies in, or else the program's own folder.
inline std::filesystem::path build_folder() {
    std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (std::filesystem::path folder = own; folder.has_relative_path(); folder = folder.parent_path())
        if (std::filesystem::exists(folder / "config.status")) return folder;
    return own;
}

/// Where the shared objects of tests/NAME are.
inline std::filesystem::path stand_in_folder(const std::string& name) {
    return build_folder() / "tests" / name / ".libs";
}

}  // namespace clumen::test

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <clumen/base/api.h>

namespace clumen {

/// OpenCL C, and the file name that compiler messages give it.
struct CLUMEN_API CLSource {
    std::string name;
    std::string text;

    /// Named by its path. The text has no byte-order mark, and each of its lines ends in a line feed.
    static CLSource load(const std::filesystem::path& path);

    /// One of clumen's own files, such as "core/color.cl". Any source may `#include` these.
    static CLSource builtin(std::string_view name);
};

}  // namespace clumen

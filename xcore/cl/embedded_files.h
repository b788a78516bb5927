#pragma once

#include <span>
#include <string_view>

namespace clumen {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

/// The files of cl_kernel/. build-aux/embed-kernels.sh writes the definition.
std::span<const EmbeddedFile> embedded_files();

/// Null if there is none of that name.
const EmbeddedFile* find_embedded_file(std::string_view name);

}  // namespace clumen

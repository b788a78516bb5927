// Small files, whole.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clumen {

/// Throws `ErrorCode::Io`, with the path and the cause.
std::string read_file(const std::filesystem::path& path);

/// Makes the folder if need be. Readers see the old file or the new one, never part of one.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace clumen

// Small files, whole.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clumen {

/// Throws `ErrorCode::Io`, with the path and the cause.
std::string read_file(const std::filesystem::path& path);

/// `bytes` as UTF-8, from that or from UTF-16, with no byte-order mark and a line feed after each line.
/// Throws `BadData`, naming `name`, if they are not text.
std::string normalise_text(std::string_view name, std::string_view bytes);

/// Makes the folder if need be. Readers see the old file or the new one, never part of one.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace clumen

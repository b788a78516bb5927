// Small files, whole.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clumen {

/// Throws `ErrorCode::Io`, with the path and the cause, which may be that it has over `most_mebibytes`. The
/// usual limit is far above any binary, table or log, and is a stop for a device that never ends.
std::string read_file(const std::filesystem::path& path, size_t most_mebibytes = 256);

/// `bytes` as UTF-8, from that or from UTF-16, with no byte-order mark and a line feed after each line.
/// Throws `BadData`, naming `name`, if they are not text.
std::string normalise_text(std::string_view name, std::string_view bytes);

/// Makes the folder if need be. Readers see the old file or the new one, never part of one.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace clumen

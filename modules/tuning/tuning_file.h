// Tuning files, as docs/tuning.md describes them.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "modules/tuning/tuning.h"

namespace clumen {

/// From clumen's format or Raspberry Pi's. Throws `BadData`, naming `name` and the key.
Tuning parse_tuning(std::string_view name, std::string_view bytes);

/// Reads the file each time, but parses only what differs from the last one: a chain's stages all ask.
std::shared_ptr<const Tuning> load_tuning(const std::filesystem::path& file);

/// In clumen's format, to six digits, with the levels in codes of `bits`.
std::string write_tuning(const Tuning& tuning, int bits = 16, const std::string& comment = {});

}  // namespace clumen

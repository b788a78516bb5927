// Rig files, and the calibrations of other programs. docs/rigs.md describes them.
#pragma once

#include <filesystem>

#include "modules/lens/rig.h"

namespace clumen::lens {

/// Tells the kinds of file apart by what they hold. Throws `BadData`, naming the file and what is wrong.
Rig parse_rig(std::string_view name, std::string_view bytes);
Rig load_rig(const std::filesystem::path& file);

/// As a rig file.
std::string write_rig(const Rig& rig, const std::string& comment = {});

}  // namespace clumen::lens

// The kinds of file that `parse_rig` reads.
#pragma once

#include "modules/lens/rig.h"
#include "modules/tuning/json_field.h"

namespace clumen::lens {

inline constexpr std::string_view rig_format = "clumen-rig";
inline constexpr int rig_version = 1;

/// In the order of `Lens::Model`.
inline constexpr std::array model_names{"pinhole", "fisheye", "ocam"};

Rig read_own_rig(const JsonField& root);

}  // namespace clumen::lens

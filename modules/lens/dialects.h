// The kinds of file that `parse_rig` reads.
#pragma once

#include "modules/common/json_field.h"
#include "modules/lens/document.h"
#include "modules/lens/rig.h"

namespace clumen::lens {

inline constexpr std::string_view rig_format = "clumen-rig";
inline constexpr int rig_version = 1;

/// In the order of `Lens::Model`.
inline constexpr std::array model_names{"pinhole", "fisheye", "ocam"};

Rig read_own_rig(const JsonField& root);

/// These leave the camera's name empty.
Camera read_opencv_camera(const Document& document);
Camera read_ocam_camera(std::string_view text);
bool is_ocam(std::string_view text);

}  // namespace clumen::lens

// Finds the cameras of this machine.
#pragma once

#include <string>

namespace clumen::v4l2 {

/// Whether `path` is a V4L2 device, or is named as one.
bool is_camera(const std::string& path);

/// For people: each camera, its sensor and lens, and its modes. Empty if there is none.
std::string list_cameras();

}  // namespace clumen::v4l2

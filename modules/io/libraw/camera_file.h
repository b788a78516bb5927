// The LibRaw adapter.
#pragma once

#include "modules/io/reader.h"

namespace clumen::io {

/// Reads the Bayer data of a DNG or another camera file as it is, cut to the active area, with the levels,
/// white balance, matrix and orientation that the file gives.
std::unique_ptr<Reader> open_camera_file(const std::string& path);

}  // namespace clumen::io

#pragma once

#include "modules/io/reader.h"

namespace clumen::v4l2 {

/// The camera is in the wanted mode on return, and starts at the first `read`. Timestamps count from its
/// first frame. A warning at the end says how many frames were dropped, if any were.
std::unique_ptr<io::Reader> open_reader(const std::string& path, const io::InputOptions& options);

}  // namespace clumen::v4l2

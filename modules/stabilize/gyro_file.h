// Gyro logs and lists of frame times. docs/stabilize.md says what they may look like.
#pragma once

#include <string_view>

#include "modules/stabilize/gyro_log.h"

namespace clumen::stabilize {

/// `columns` names or numbers those of the time, x, y and z, between commas; if it is empty, they are looked
/// for. Both throw `BadData`, naming the file and the line.
GyroLog parse_gyro_log(std::string_view name, std::string_view bytes, std::string_view columns = {});
/// In seconds, rising.
std::vector<double> parse_frame_times(std::string_view name, std::string_view bytes);

}  // namespace clumen::stabilize

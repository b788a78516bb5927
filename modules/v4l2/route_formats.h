// The formats on a route's pads. Setting them is the system's business; clumen checks, and says how.
#pragma once

#include "modules/v4l2/media_graph.h"
#include "modules/v4l2/mode.h"

namespace clumen::v4l2 {

struct BusFormat {
    uint32_t code = 0;
    Size size;
    bool operator==(const BusFormat&) const = default;
};

/// Nothing where the entity has no file, or does not say.
std::optional<BusFormat> format_on(const Pad& pad);

/// What reaches the video node, or would if each pad agreed with the one before it.
std::optional<BusFormat> delivered_by(const Route& route);

/// Throws, with the media-ctl command that mends it, unless every link is enabled, the two ends of each
/// agree, and the last delivers `choice`.
void check_route(const Route& route, const Choice& choice);

/// The video node's modes, cut down to those of a raw sensor that feeds it directly.
std::vector<Mode> modes_through(const Route& route, const std::vector<Mode>& modes);

}  // namespace clumen::v4l2

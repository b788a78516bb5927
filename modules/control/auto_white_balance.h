#pragma once

#include "modules/control/white_locus.h"
#include "modules/control/zone_shading.h"

namespace clumen {

/// Follows the colour of the light through a stream.
class AutoWhiteBalance {
public:
    AutoWhiteBalance(WhiteLocus locus, ZoneShading shading = {})
        : locus_(std::move(locus)), shading_(std::move(shading)) {}

    /// The light to balance the next frame for: at first what `statistics` show, and later a step towards
    /// that. Nothing until a frame has something to go by.
    std::optional<Chroma> update(const FrameStatistics& statistics);

    /// Goes on from `light`, which was chosen some other way.
    void resume_from(Chroma light) { light_ = light; }

private:
    std::optional<Chroma> estimate(const FrameStatistics& statistics, std::optional<Chroma> lit_by);

    WhiteLocus locus_;
    ZoneShading shading_;
    std::optional<Chroma> latest_;
    std::optional<Chroma> light_;
};

}  // namespace clumen

// How regions of interest follow a chain's geometry. Inside a pipeline they stay in the pixels of the input
// as it is stored, and each handler that needs them maps them through its picture's `Framing`.
#pragma once

#include <cmath>

#include <clumen/pipeline/analysis.h>
#include <clumen/pipeline/picture.h>

namespace clumen {

inline constexpr std::string_view regions_prefix = "regions.";
/// Frames since the one that was last analysed; infinite while none has been.
inline constexpr const char* analysis_age_key = "analyze.age";
/// On a frame whose source cannot wait.
inline constexpr const char* live_key = "capture.live";

/// Finite, and small enough for an `int`.
inline bool is_region_number(double number) {
    return std::abs(number) < 1e9;
}

/// A graph's `shared` record of the handlers that move pixels in ways that a `Framing` cannot tell.
struct RegionTrail {
    /// The one that has made the frame's regions wrong, if any. A handler that finds new ones clears it.
    std::string lost_in;
    /// How many there have been.
    int bends = 0;
    /// Set by a handler that has moved the regions along with the pixels, until it returns.
    bool carried = false;
};

/// What `set_analyzer` needs of a handler.
class TakesAnalyzer {
public:
    virtual ~TakesAnalyzer() = default;
    virtual void take(Analyzer analyzer) = 0;
};

RegionOfInterest to_input(RegionOfInterest region, const Framing& framing);
RegionOfInterest from_input(RegionOfInterest region, const Framing& framing);
/// Nothing if no part is inside.
std::optional<RegionOfInterest> clipped(RegionOfInterest region, int width, int height);

void erase_regions(Metadata& metadata);
/// Maps the regions to an output of this size. With no framing, they are dropped.
void place_regions(Metadata& metadata, const std::optional<Framing>& framing, int width, int height);

}  // namespace clumen

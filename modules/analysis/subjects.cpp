#include "modules/analysis/subjects.h"

namespace clumen {
namespace {

/// Frames. A detector that misses a face for a moment must not make the exposure pump.
constexpr int patience = 15;

}  // namespace

Subjects::Subjects(Graph& graph, const Picture& picture, bool wanted)
    : framing_(picture.framing),
      width_(picture.width),
      height_(picture.height),
      own_are_right_(graph.shared<RegionTrail>().lost_in.empty()),
      from_later_(std::make_shared<std::vector<RegionOfInterest>>()) {
    graph.shared<RegionFeedback>().listeners.push_back(
        {from_later_, graph.shared<RegionTrail>().bends, wanted});
}

const std::vector<Region>& Subjects::of(const FrameState& frame) {
    if (frame.index == 0) from_later_->clear();
    const auto own = own_are_right_ ? regions_of(frame.metadata) : std::vector<RegionOfInterest>{};
    std::vector<Region> found;
    for (const RegionOfInterest& region : own.empty() ? *from_later_ : own)
        if (const auto box = clipped(from_input(region, framing_), width_, height_))
            found.push_back({box->x / width_, box->y / height_, box->width / width_, box->height / height_});
    if (!found.empty()) seen_at_ = frame.index;
    if (!found.empty() || frame.index - seen_at_ > patience) latest_ = std::move(found);
    return latest_;
}

}  // namespace clumen

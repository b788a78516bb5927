#pragma once

#include <clumen/pipeline/graph.h>

#include "modules/control/statistics.h"

namespace clumen {

/// The kernel that measures a picture for the control loops, and the meaning of its integers.
class Probe {
public:
    enum class Sharpness { Never, WithLens, Always };

    /// The kernel is dropped from the plan unless a host step reads its statistics.
    Probe(Graph& graph, const Picture& picture);

    Statistics statistics() const { return statistics_; }
    /// For which frames. It holds for everyone who shares the probe.
    void measure_sharpness(Sharpness when) { *sharpness_ = when; }

    /// `capture` is that of the frame that was measured.
    FrameStatistics read(std::span<const int64_t> integers, int64_t frame, const Capture& capture) const;

private:
    Zones zones_;
    Statistics statistics_;
    std::shared_ptr<Sharpness> sharpness_ = std::make_shared<Sharpness>();
};

/// Whether the frame's camera has a lens that can be moved.
bool has_lens(const Capture& capture);

}  // namespace clumen

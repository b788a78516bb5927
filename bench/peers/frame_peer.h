#pragma once

#include "bench/workload.h"

namespace clumen::bench {

using FrameFunction = std::function<void(const Frame& in, const Frame& out)>;

/// A peer on the host that makes each frame with one call. Like clumen, it rotates through several inputs and
/// outputs, so that neither finds the last frame in its cache.
std::unique_ptr<Contender> frame_peer(const Workload& work, FrameFunction function);

/// The size and colorimetry that clumen's output has, unless a handler changes them.
FrameFormat output_of(const Workload& work);

}  // namespace clumen::bench

// Contenders that only move a workload's bytes. Nothing that also works on them can be faster.
#pragma once

#include "bench/clumen_contenders.h"

namespace clumen::bench {

/// Kernel time to read each input and write each output once.
std::unique_ptr<Contender> memory_limit(const Ref<CLContext>& context, DeviceFrames frames);

/// Wall-clock time to upload inputs and download outputs at once, from pinned memory.
std::unique_ptr<Contender> bus_limit(const Ref<CLContext>& context, DeviceFrames frames);

}  // namespace clumen::bench

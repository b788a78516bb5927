#pragma once

#include <clumen/pipeline/schedule.h>

#include "bench/workload.h"

namespace clumen::bench {

/// What the clip's last frame becomes, with each stage in a kernel of its own.
Frame clumen_unfused(const Ref<CLContext>& context, const Workload& work);

/// Wall-clock time from pinned host frames to host frames, with several in flight.
std::unique_ptr<Contender> clumen_host_to_host(const Ref<CLContext>& context, const Workload& work,
                                               const Schedule& schedule = {});

/// Of that, the processor time of the thread that pushes and pulls.
std::unique_ptr<Contender> clumen_caller(const Ref<CLContext>& context, const Workload& work);

/// Wall-clock time for `work.streams` pipelines at once, as the time for each frame of any of them.
std::unique_ptr<Contender> clumen_streams(const Ref<CLContext>& context, const Workload& work,
                                          const Schedule& schedule);

/// Inputs and outputs in device memory. The schedules of a sweep share them.
struct DeviceFrames {
    DeviceFrames(const Ref<CLContext>& context, const Workload& work);

    std::vector<Frame> inputs;
    std::vector<Frame> outputs;
};

/// Kernel time alone.
std::unique_ptr<Contender> clumen_on_device(const Ref<CLContext>& context, const Workload& work,
                                            const Schedule& schedule, DeviceFrames frames);

}  // namespace clumen::bench

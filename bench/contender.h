#pragma once

#include <chrono>
#include <memory>

#include <clumen/image/frame.h>
#include <clumen/pipeline/schedule.h>

#include "bench/workload.h"

namespace clumen::bench {

/// One way to do a workload. Whatever can be prepared, its constructor prepares.
class Contender {
public:
    virtual ~Contender() = default;

    /// Does the work `frames` times, and returns the milliseconds that they took on this contender's clock.
    virtual double run(int frames) = 0;

    /// What the last run made, in host memory and tagged with the colorimetry that it has.
    virtual Frame result() = 0;
};

/// Wall-clock milliseconds that `work()` takes.
template <typename Work>
double time_ms(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// The first picture, with each stage in a kernel of its own.
Frame clumen_unfused(const Ref<CLContext>& context, const Workload& work);

/// Wall-clock time from pinned host frames to host frames, with several in flight.
std::unique_ptr<Contender> clumen_host_to_host(const Ref<CLContext>& context, const Workload& work,
                                               const Schedule& schedule);

/// Inputs and outputs in device memory. The schedules of a sweep share them.
struct DeviceFrames {
    DeviceFrames(const CLContext& context, const Frame& input);

    std::vector<Frame> inputs;
    std::vector<Frame> outputs;
};

/// Kernel time alone.
std::unique_ptr<Contender> clumen_on_device(const Ref<CLContext>& context, const Workload& work,
                                            const Schedule& schedule, DeviceFrames frames);

/// Wall-clock time. Only with HAVE_OPENCV.
std::unique_ptr<Contender> opencv_peer(const Workload& work, int threads);

/// Device time, by CUDA events. Only with HAVE_NPP.
std::unique_ptr<Contender> npp_peer(const Workload& work);

}  // namespace clumen::bench

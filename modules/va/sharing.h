#pragma once

#include <mutex>

#include <clumen/cl/command_queue.h>

#include "modules/va/extensions.h"

namespace clumen::interop {

/// Memory objects that OpenCL may use only between an acquire and a release. Acquiring them twice is an
/// error, so overlapping uses are counted. Thread-safe.
class Sharing {
public:
    Sharing(std::vector<CLBuffer> objects, Handover acquire_call, Handover release_call)
        : objects_(std::move(objects)), acquire_(acquire_call), release_(release_call) {}

    const CLBuffer& object(size_t index) const { return objects_.at(index); }

    /// They are OpenCL's once the event has ended. All calls must name the same queue.
    CLEvent acquire(CLCommandQueue& queue);
    /// The event is empty if someone else is still using them.
    CLEvent release(CLCommandQueue& queue);

private:
    CLEvent hand_over(std::string_view action, Handover call, CLCommandQueue& queue) const;

    std::vector<CLBuffer> objects_;
    Handover acquire_;
    Handover release_;
    std::mutex mutex_;
    int users_ = 0;
    CLEvent acquired_;
};

}  // namespace clumen::interop

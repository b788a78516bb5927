#include "modules/va/sharing.h"

#include <clumen/cl/enqueue.h>

namespace clumen::interop {

CLEvent Sharing::hand_over(std::string_view action, Handover call, CLCommandQueue& queue) const {
    std::vector<cl_mem> natives;
    natives.reserve(objects_.size());
    for (const CLBuffer& shared : objects_) natives.push_back(shared.native());
    return enqueue(action, {}, call, queue.native(), static_cast<cl_uint>(natives.size()), natives.data());
}

CLEvent Sharing::acquire(CLCommandQueue& queue) {
    const std::scoped_lock lock(mutex_);
    if (users_ == 0) acquired_ = hand_over("acquiring the memory", acquire_, queue);
    ++users_;
    return acquired_;
}

CLEvent Sharing::release(CLCommandQueue& queue) {
    const std::scoped_lock lock(mutex_);
    if (--users_ > 0) return {};
    acquired_ = {};
    return hand_over("releasing the memory", release_, queue);
}

}  // namespace clumen::interop

// OpenCL's clEnqueue calls, which all end in a wait list and an event.
#pragma once

#include <clumen/cl/command_queue.h>

namespace clumen {

template <typename Call, typename... Args>
cl_int try_enqueue(CLEvent& result, WaitList after, Call call, Args... args) {
    std::vector<cl_event> waits;
    for (const CLEvent& event : after)
        if (event) waits.push_back(event.native());
    cl_event event = nullptr;
    const cl_int status =
        call(args..., static_cast<cl_uint>(waits.size()), waits.empty() ? nullptr : waits.data(), &event);
    if (status == CL_SUCCESS) result = CLEvent(event);
    return status;
}

template <typename Call, typename... Args>
CLEvent enqueue(std::string_view action, WaitList after, Call call, Args... args) {
    CLEvent event;
    check_cl(try_enqueue(event, after, call, args...), action);
    return event;
}

}  // namespace clumen

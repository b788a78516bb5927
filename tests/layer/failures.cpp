// Commands that end in an error, and the failures and report of a process that a test has started.
#include <fstream>
#include <sstream>

#include "tests/layer/hook.h"

namespace clumen::test {
namespace {

cl_icd_dispatch below_failures;

/// Guarded by the layer's mutex. The event is retained, so that no other takes its address.
cl_event doomed = nullptr;
cl_int doomed_status = CL_SUCCESS;

cl_int fate_of(cl_event event) {
    const std::scoped_lock lock(clumen_layer_state()->mutex);
    return event == doomed ? doomed_status : CL_SUCCESS;
}

cl_int get_status(cl_event event, cl_event_info key, size_t room, void* value, size_t* size) {
    const cl_int result = below_failures.clGetEventInfo(event, key, room, value, size);
    auto* status = static_cast<cl_int*>(value);
    if (result == CL_SUCCESS && key == CL_EVENT_COMMAND_EXECUTION_STATUS && status && *status == CL_COMPLETE)
        *status = fate_of(event);
    return result;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
    const cl_int result = below_failures.clWaitForEvents(count, events);
    for (cl_uint i = 0; i < count; ++i)
        if (fate_of(events[i]) != CL_SUCCESS) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return result;
}

void write_report() {
    const char* path = std::getenv("CLUMEN_TEST_REPORT");
    if (!path) return;
    std::ofstream report(path);
    LayerState& state = *clumen_layer_state();
    const std::scoped_lock lock(state.mutex);
    for (const auto& [function, count] : state.calls) report << function << ' ' << count << '\n';
    for (const auto& [kind, count] : state.references)
        if (count != 0) report << "leaked " << kind << '\n';
}

}  // namespace

void doom(cl_event event, cl_int status) {
    const std::scoped_lock lock(clumen_layer_state()->mutex);
    if (doomed) below.clReleaseEvent(doomed);
    below.clRetainEvent(event);
    doomed = event;
    doomed_status = status;
}

void install_failures(cl_icd_dispatch& table) {
    below_failures = table;
    table.clGetEventInfo = get_status;
    table.clWaitForEvents = wait_for_events;

    const char* wanted = std::getenv("CLUMEN_TEST_FAILURE");
    std::istringstream words(wanted ? wanted : "");
    std::string function;
    if (LayerState::Failure failure; words >> function >> failure.nth >> failure.status >> failure.is_late)
        clumen_layer_state()->failures[function] = failure;
    std::atexit(write_report);
}

}  // namespace clumen::test

// The layer's memory objects that stand for another API's memory.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "tests/layer/hook.h"

namespace clumen::test {

struct Imported {
    const char* extension = nullptr;
    /// What acquiring and releasing it do, if it needs them: they fill it from its source, and the other way.
    std::function<cl_int(cl_command_queue, cl_mem)> fill;
    std::function<cl_int(cl_command_queue, cl_mem)> empty;
    /// Called when the program lets go of it.
    std::function<void()> close;
    int references = 1;
    bool acquired = false;
};

void add_import(cl_mem memory, Imported imported);
/// False for an import that has to be acquired and is not.
bool usable(cl_mem memory);
void complain(const std::string& breach);

/// Makes an entry point known while `extension` is listed.
void offer_function(const char* extension, const char* name, void* function);

inline bool listed(const char* extension) {
    return std::ranges::count(clumen_layer_state()->disguise.added_extensions, extension) > 0;
}

inline cl_mem refuse(cl_int reason, cl_int* status) {
    if (status) *status = reason;
    return nullptr;
}

/// The body of both entry points. `misuse` is the status for an object that is already as it would be left.
cl_int hand_over(const char* function, const char* extension, bool acquiring, cl_int misuse,
                 cl_command_queue queue, std::span<const cl_mem> objects, cl_uint waits,
                 const cl_event* wait_list, cl_event* event);

}  // namespace clumen::test

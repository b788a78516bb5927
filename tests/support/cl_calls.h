// Counts the OpenCL calls that a running stream must not make. The linker routes them here.
#pragma once

#include <atomic>

namespace clumen::test {

struct ClCalls {
    std::atomic<int> buffers_created;
    std::atomic<int> queues_finished;
    /// From source or from a binary.
    std::atomic<int> programs_built;

    void reset() { buffers_created = queues_finished = programs_built = 0; }
};

extern ClCalls cl_calls;

}  // namespace clumen::test

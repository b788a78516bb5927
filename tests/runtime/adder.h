// A kernel small enough to compile many times.
#pragma once

#include "tests/support/fixtures.h"

namespace clumen::test {

inline const std::string adder_source = R"(
#ifndef TIMES
#define TIMES 1
#endif
__kernel void add(__global int* values, int count, int amount) {
    if (get_global_id(0) < count) values[get_global_id(0)] += TIMES * amount;
})";

/// What the program's kernel makes of 40 when asked to add 2.
inline int run_adder(const CLContext& owner, const Ref<CLProgram>& program) {
    int value = 40;
    const CLBuffer buffer = owner.create_buffer(sizeof value, "a number", CL_MEM_COPY_HOST_PTR, &value);
    const auto kernel = make_ref<CLKernel>(program, "add");
    kernel->set_arguments(buffer, 1, 2);
    owner.queue()->launch(*kernel);
    owner.queue()->read(buffer, &value, {sizeof value}).wait();
    return value;
}

}  // namespace clumen::test

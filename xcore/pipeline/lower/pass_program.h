// For hand-written kernels that use the lane library.
#pragma once

#include <clumen/cl/context.h>
#include <clumen/cl/source.h>

namespace clumen {

/// Builds `source` with its includes, after ON_CPU, LANES and the lines of `preamble`.
Ref<CLProgram> pass_program(CLContext& context, const CLSource& source, int lanes = 1,
                            const std::string& preamble = {});

/// Spare lanes hold stale floats, and denormal ones would slow a CPU a hundredfold. Without -w, PoCL prints a
/// count of warnings about vectors wider than the CPU's registers.
inline BuildOptions lane_build_options() {
    return {.flags = "-cl-denorms-are-zero -w", .measure_arguments = false};
}

}  // namespace clumen

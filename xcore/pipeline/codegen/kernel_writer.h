#pragma once

#include <clumen/pipeline/plan/plan.h>

namespace clumen {

/// Generates the kernel for `fusion`, and the step that binds it. Of the roots' planes it stores those that
/// are `wanted`. No size, stride or coefficient appears in the source.
Step write_kernel(const Dataflow& flow, const Fusion& fusion, const std::set<int>& wanted,
                  const std::string& name);

}  // namespace clumen

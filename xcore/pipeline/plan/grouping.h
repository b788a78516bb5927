#pragma once

#include <clumen/pipeline/plan/fusion.h>

namespace clumen {

/// A pass, a host step, or a fused kernel, which is known by its last root.
struct Group {
    int node = -1;
    std::optional<Fusion> fusion;
    /// How many frames behind the input it runs, because it or something before it looks ahead.
    int delay = 0;
};

/// The work that the output or a host step needs, in as few kernels as pays, in the order to run it.
std::vector<Group> group_nodes(const Dataflow& flow, const DeviceInfo& device, const Schedule& schedule);

}  // namespace clumen

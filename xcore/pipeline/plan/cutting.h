// Where to part stages that cannot be one kernel.
#pragma once

#include <clumen/pipeline/plan/fusion.h>

namespace clumen {

/// For each position in `members`, and their end: those before it whose planes are read at or after it.
using Crossings = std::vector<std::set<int>>;
Crossings find_crossings(const Dataflow& flow, const std::vector<int>& members);

/// The positions in `members` at which new kernels start, for the least work in halos and traffic to memory.
/// Empty for a single stage.
std::vector<size_t> choose_cuts(const Dataflow& flow, const std::vector<int>& roots,
                                const std::vector<int>& members, const DeviceInfo& device,
                                const Schedule& schedule);

/// Whether two nodes are one stage, applied to different channels.
bool same_stage(const Node& a, const Node& b);

}  // namespace clumen

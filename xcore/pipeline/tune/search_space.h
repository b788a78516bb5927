#pragma once

#include <clumen/pipeline/dataflow.h>
#include <clumen/pipeline/schedule.h>

namespace clumen {

/// Changes one thing about a schedule.
using Move = std::function<void(Schedule&)>;

/// What is worth trying for `flow` on `device`, with the moves that tend to gain most first.
std::vector<Move> tuning_moves(const Dataflow& flow, const DeviceInfo& device);

}  // namespace clumen

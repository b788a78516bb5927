#pragma once

#include "tools/inputs.h"

namespace clumen::cli {

/// Makes the frames between `--start` and `--frames` come out as they would in a run of the whole clip, as
/// far as that can be done: the frames around them go through the pipeline too, and are then left out.
class Part {
public:
    /// Widens `inputs`, and warns if the result cannot be exact.
    Part(const JobOptions& options, const PlanSummary& plan, Inputs& inputs);

    /// For each result in turn: what to write, if anything.
    std::optional<Frame> keep(Frame result);

private:
    bool starts_late_;
    /// The time of the first result that was kept.
    std::optional<io::Time> origin_;
};

}  // namespace clumen::cli

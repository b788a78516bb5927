#pragma once

#include "tools/inputs.h"
#include "tools/observer.h"

namespace clumen::cli {

/// The pipeline that the user asked for, on their device, not yet configured.
struct Job {
    Job(const JobOptions& options, Inputs& inputs);

    /// The format that `run` would ask for, to write `options.destination`.
    FrameFormat foreseen_output(const JobOptions& options, const Inputs& inputs) const;

    std::string description;
    Observer observer;
    Ref<CLContext> context;
    Pipeline pipeline;
};

}  // namespace clumen::cli

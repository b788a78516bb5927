#pragma once

#include "tools/inputs.h"
#include "tools/observer.h"

namespace clumen::cli {

/// The pipeline that the user asked for, on their device, not yet configured.
struct Job {
    Job(const JobOptions& options, Inputs& inputs);

    std::string description;
    Observer observer;
    Ref<CLContext> context;
    Pipeline pipeline;
};

}  // namespace clumen::cli

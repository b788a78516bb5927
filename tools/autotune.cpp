#include <array>

#include <clumen/pipeline/autotune.h>

#include "tools/job.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

void report(const AutotuneTrial& trial, double budget) {
    constexpr std::array<std::string_view, 4> outcomes{"faster", "no faster", "rejected", "failed"};
    const std::string time = trial.milliseconds > 0 ? formatted("{:.4g} ms", trial.milliseconds) : "";
    const std::string problem = trial.problem.empty() ? "" : ": " + split(trial.problem, '\n').front();
    std::fputs(formatted("[{:3.0f}/{:g} s] {:>10}  {:9}  {}{}\n", trial.elapsed.count(), budget, time,
                         outcomes[static_cast<size_t>(trial.outcome)], to_string(trial.schedule), problem)
                   .c_str(),
               stderr);
}

}  // namespace

void autotune(const JobOptions& options, double budget) {
    if (ProgramCache::default_directory().empty())
        fail(ErrorCode::InvalidArgument,
             "the cache is off, so a result could not be kept; set CLUMEN_CACHE_DIR");
    Inputs inputs(options);
    Job job(options, inputs);
    const auto sample = inputs.read();
    if (!sample) fail(ErrorCode::BadData, "the input has no frame to tune on");

    const FrameFormat output = job.foreseen_output(options, inputs);
    const AutotuneResult result =
        clumen::autotune(job.context, job.description, *sample, output,
                         {std::chrono::duration<double>(budget),
                          [budget](const AutotuneTrial& trial) { report(trial, budget); }});
    // Leaves the winner's kernels in the cache.
    job.pipeline.configure(formats_of(*sample), output);
    const PlanSummary plan = job.pipeline.plan();
    print("{}",
          table({{"device", job.context->device()->info().name},
                 {"formats", formatted("{} to {}", to_string(plan.inputs.front()), to_string(plan.output))},
                 {"tried",
                  counted(result.trials, "schedule") + (result.complete ? "" : ", until the time ran out")},
                 {"default", formatted("{:.4g} ms a frame", result.default_ms)},
                 {"tuned", formatted("{:.4g} ms a frame, {:.2f}x as fast", result.tuned_ms,
                                     result.default_ms / result.tuned_ms)},
                 {"schedule", to_string(result.schedule)},
                 {"stored", result.file.string()}}));
}

}  // namespace clumen::cli

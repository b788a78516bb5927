#include <array>

#include <clumen/base/log.h>

#include "tools/job.h"
#include "tools/print.h"

namespace clumen::cli {

void plan(const JobOptions& options, bool with_source) {
    constexpr std::array<std::string_view, 3> kind_names{"fused kernel", "kernel", "on the host"};
    Inputs inputs(options);
    const Job job(options, inputs);
    PlanSummary summary;
    inputs.naming(
        [&] { summary = job.pipeline.explain(inputs.formats(), job.foreseen_output(options, inputs)); });
    for (const std::string& warning : summary.warnings) log(LogLevel::Warning, warning);

    std::vector<std::vector<std::string>> heading{{"device", job.context->device()->info().name}};
    for (const FrameFormat& input : summary.inputs) heading.push_back({"input", to_string(input)});
    heading.push_back({"pipeline", job.description.empty() ? "(conversion only)" : job.description});
    heading.push_back({"output", formatted("{}, {} curve, {} primaries", to_string(summary.output),
                                           to_string(summary.output.color.transfer),
                                           to_string(summary.output.color.primaries))});
    if (summary.autotuned) heading.push_back({"schedule", "as autotune stored it"});
    if (summary.latency > 0) heading.push_back({"latency", counted(summary.latency, "frame")});
    if (!summary.unbounded.empty())
        heading.push_back({"history", "without bound, in " + join(summary.unbounded, ", ")});
    else if (summary.history > 0)
        heading.push_back({"history", counted(summary.history, "frame")});
    print("{}\n", table(heading));

    size_t kernels = 0;
    for (size_t number = 1; const PlanSummary::Step& step : summary.steps) {
        kernels += step.kind != PlanSummary::Step::Kind::Host;
        print("{}. {} ({})\n", number++, step.name, kind_names[static_cast<size_t>(step.kind)]);
        if (!step.stages.empty()) print("   stages: {}\n", join(step.stages, ", "));
        if (!step.shape.empty()) print("   shape:  {}\n", step.shape);
        if (with_source && !step.source.empty()) print("\n{}\n", step.source);
    }
    print("\n{}\n", counted(kernels, "kernel"));
}

}  // namespace clumen::cli

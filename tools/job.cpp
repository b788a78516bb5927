#include "tools/job.h"

#include <clumen/base/log.h>

namespace clumen::cli {
namespace {

std::string description_for(const JobOptions& options, const Inputs& inputs) {
    if (options.description) return *options.description;
    if (inputs.info().format.pixels.model() != ColorModel::Mosaic) return "";
    if (options.output.pixels && options.output.pixels.model() == ColorModel::Mosaic)
        log(LogLevel::Warning, "with no -p, Bayer input is developed by isp; to only convert it, give -p ''");
    return "isp";
}

}  // namespace

Job::Job(const JobOptions& options, Inputs& inputs)
    : description(description_for(options, inputs)),
      observer(options, inputs.info()),
      context(CLContext::create(CLDevice::select(options.device), ProgramCache(), observer.diagnostics())),
      pipeline(context, description, options.pipeline) {
    if (!options.programs.empty()) context->import_programs(options.programs);
    inputs.use_device(context);
}

FrameFormat Job::foreseen_output(const JobOptions& options, const Inputs& inputs) const {
    // The writer is dropped unfinished, so it leaves no file.
    io::OutputOptions unwritten = options.destination;
    if (unwritten.container.empty() && unwritten.codec.empty()) return options.output;
    unwritten.path = std::filesystem::temp_directory_path() / "clumen-output";
    return io::open_writer(unwritten, inputs.info())
        ->choose(pipeline.explain(inputs.formats()).output, options.output);
}

}  // namespace clumen::cli

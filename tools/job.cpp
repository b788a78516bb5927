#include "tools/job.h"

#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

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

std::vector<FrameFormat> formats_of(const FrameSet& frames) {
    std::vector<FrameFormat> formats(frames.size());
    std::ranges::transform(frames, formats.begin(), &Frame::format);
    return formats;
}

Inputs::Inputs(const JobOptions& options) {
    const auto handlers_files = Pipeline::files(options.description.value_or(""));
    if (std::ranges::count(options.inputs, "-") > 1)
        fail(ErrorCode::InvalidArgument, "standard input can be only one of the inputs");
    for (const std::string& path : options.inputs)
        clips_.emplace_back(path, options.input, options.selection);
    info_ = clips_.front().info();
    info_.in_step = std::ranges::any_of(clips_, [](const io::Clip& clip) { return clip.info().in_step; });
    for (const io::Clip& other : std::span(clips_).subspan(1))
        info_.files.insert(info_.files.end(), other.info().files.begin(), other.info().files.end());
    info_.files.insert(info_.files.end(), handlers_files.begin(), handlers_files.end());
    if (!options.programs.empty()) info_.files.push_back(options.programs);
}

std::vector<FrameFormat> Inputs::formats() const {
    std::vector<FrameFormat> formats(clips_.size());
    std::ranges::transform(clips_, formats.begin(), [](const io::Clip& clip) { return clip.info().format; });
    return formats;
}

void Inputs::use_device(const Ref<CLContext>& context) {
    for (io::Clip& clip : clips_) clip.use_device(context);
}

std::optional<FrameSet> Inputs::read() {
    FrameSet frames;
    for (io::Clip& clip : clips_) {
        auto frame = clip.read();
        if (!frame) return std::nullopt;
        frames.push_back(std::move(*frame));
    }
    return frames;
}

Job::Job(const JobOptions& options, Inputs& inputs)
    : description(description_for(options, inputs)),
      observer(options, inputs.info()),
      context(CLContext::create(CLDevice::select(options.device), ProgramCache(), observer.diagnostics())),
      pipeline(context, description, options.pipeline) {
    if (!options.programs.empty()) context->import_programs(options.programs);
    inputs.use_device(context);
}

}  // namespace clumen::cli

#include "tools/calibrate_stitch.h"

#include <clumen/base/log.h>

#include "modules/io/output_file.h"
#include "modules/io/path.h"
#include "modules/lens/rig_file.h"
#include "tools/calibrate.h"
#include "tools/calibrate_rig.h"
#include "tools/job.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

using namespace stitching;
using lens::Lens;

/// Of a video, this many frames are used, this far apart.
constexpr int most_frames = 8;
constexpr int frame_spacing = 15;

void check_usage(const StitchCalibrationOptions& options) {
    const size_t inputs = options.job.inputs.size();
    const double fov = options.fov.value_or(usual_fov);
    if (!options.preview.empty() && io::same_place(options.preview, options.output))
        fail(ErrorCode::InvalidArgument, "two outputs are both {}", io::output_name(options.output));
    if (!options.rig.empty()) {
        if (options.fov || options.model)
            fail(ErrorCode::InvalidArgument,
                 "a rig file has its own lenses, so --rig takes no --fov or --model");
    } else if (inputs > 1 && !options.fov) {
        fail(ErrorCode::InvalidArgument, "several inputs need --fov, the degrees across each, or --rig");
    } else if (options.model == Lens::Model::Pinhole && (inputs == 1 || fov >= 170)) {
        fail(ErrorCode::InvalidArgument, "--model pinhole needs several inputs, and a --fov under 170");
    }
}

Rig ring_of(const std::vector<Frame>& frames, double fov, bool pinhole) {
    Rig rig;
    for (const Frame& frame : frames) {
        const int input = static_cast<int>(rig.cameras.size());
        const int width = frame.format().width;
        const int height = frame.format().height;
        rig.cameras.push_back(
            {.name = formatted("camera{}", input + 1),
             .input = input,
             .lens = pinhole ? Lens::rectilinear(width, height, fov)
                             : Lens::equidistant(width, height, fov, width),
             .rotation = lens::Rotation::from_angles({360.0 * input / static_cast<double>(frames.size())})});
    }
    return rig;
}

Rig starting_rig(const StitchCalibrationOptions& options, const std::vector<Frame>& frames) {
    const double fov = options.fov.value_or(usual_fov);
    if (options.rig.empty() && frames.size() == 1)
        return dual_fisheye(frames[0].format().width, frames[0].format().height, fov);
    Rig rig = options.rig.empty() ? ring_of(frames, fov, options.model == Lens::Model::Pinhole)
                                  : lens::load_rig(options.rig);
    check_camera_count(rig);
    if (rig.input_count() < std::ssize(frames))
        fail(ErrorCode::InvalidArgument, "{} inputs were given, but the cameras of {} ({}) take {}",
             frames.size(), options.rig, join(rig.names(), ", "), rig.input_count());
    for (Camera& camera : rig.cameras) {
        if (camera.input >= std::ssize(frames))
            fail(ErrorCode::InvalidArgument, "camera '{}' has no input: {} needs {}", camera.name,
                 options.rig, counted(rig.input_count(), "input"));
        camera = camera.fitted(frames[camera.input].format().width, frames[camera.input].format().height);
    }
    return rig;
}

/// Upright and as RGB.
std::vector<Frame> to_rgb(const Ref<CLContext>& context, FrameSet frames) {
    for (Frame& frame : frames) {
        Pipeline pipeline(context, frame.format().pixels.model() == ColorModel::Mosaic ? "isp" : "");
        pipeline.configure(frame.format(), {"rgb"});
        pipeline.push(frame);
        frame = pipeline.drain().front();
    }
    return frames;
}

/// The luma of an RGB frame, shrunk by `factor`, which `samples` then holds.
SmallPicture shrunk(const Frame& frame, int factor, std::vector<float>& samples) {
    const int width = frame.format().width / factor;
    const int height = frame.format().height / factor;
    const float scale = 1 / (4 * 255.0F * static_cast<float>(factor * factor));
    samples.resize(static_cast<size_t>(width) * height);
    for (int y = 0; y < height * factor; ++y) {
        const uint8_t* rgb = frame.row(0, y);
        for (int x = 0; x < width * factor; ++x, rgb += 3)
            samples[y / factor * width + x / factor] +=
                scale * static_cast<float>(rgb[0] + 2 * rgb[1] + rgb[2]);
    }
    return {SmallPlane{samples, width, height, factor}};
}

std::optional<Alignment> align_inputs(const Ref<CLContext>& context, Inputs& inputs,
                                      const std::vector<Frame>& first, const Rig& rig,
                                      const std::vector<Seam>& seams, bool any_fov) {
    std::deque<std::vector<float>> samples;
    std::vector<std::vector<SmallPicture>> frames;
    const auto keep = [&](const std::vector<Frame>& set) {
        auto& pictures = frames.emplace_back();
        for (const Frame& frame : set)
            pictures.push_back(shrunk(frame, shrink_factor(rig, strip_step), samples.emplace_back()));
    };
    keep(first);
    const std::vector<FrameFormat> formats = inputs.formats();
    for (int index = 1; frames.size() < most_frames; ++index) {
        const std::optional<FrameSet> set = inputs.read();
        if (!set) break;
        const auto same_size = [](const Frame& frame, const FrameFormat& shape) {
            return frame.format().width == shape.width && frame.format().height == shape.height;
        };
        if (index % frame_spacing == 0 && std::ranges::equal(*set, formats, same_size))
            keep(to_rgb(context, *set));
    }
    return align(rig, seams, frames, any_fov);
}

void warn_of_loose_cameras(const Rig& rig, const std::vector<Match>& matches) {
    for (int camera = 0; camera < std::ssize(rig.cameras); ++camera) {
        const auto holds = [&](const Match& match) {
            return std::ranges::count(match.cameras, camera) && fits(rig, match);
        };
        if (std::ranges::count_if(matches, holds) < 6)
            log(LogLevel::Warning,
                formatted("camera '{}' shares too little detail with its neighbours to be trusted",
                          rig.cameras[camera].name));
    }
}

}  // namespace

void calibrate_stitch(const StitchCalibrationOptions& options) {
    check_usage(options);
    Inputs inputs(options.job);
    // The rig that it starts from may be replaced, but not by the preview.
    io::StreamInfo sources = inputs.info();
    io::refuse_overwriting(sources.files, {options.output});
    if (!options.rig.empty()) sources.files.emplace_back(options.rig);
    io::OutputFile file(options.output, true);
    const auto preview = options.preview.empty() ? nullptr : open_rgb_preview(options.preview, sources);

    const Ref<CLContext> context = CLContext::create(CLDevice::select(options.job.device));
    inputs.use_device(context);
    const std::vector<Frame> first = to_rgb(context, inputs.read().value());
    const Rig start = starting_rig(options, first);
    const std::vector<Seam> seams = find_seams(start);
    if (seams.empty())
        fail(ErrorCode::InvalidArgument, "no two of the cameras ({}) overlap; check their fields of view",
             join(start.names(), ", "));

    const bool is_dual = options.rig.empty() && first.size() == 1;
    const Alignment found = align_inputs(context, inputs, first, start, seams, is_dual).value_or(Alignment{});
    const Rig rig = corrected(start, found.correction);
    // It helps most when there is no result.
    if (preview) {
        preview->write(draw_stitch(rig, first, seams, found.matches));
        preview->finish();
    }
    if (found.matches.empty())
        fail(ErrorCode::BadData,
             "the overlaps show too little that matches; use a scene with distant detail all round, and "
             "check the field of view and the order of the inputs with --preview");
    warn_of_loose_cameras(rig, found.matches);

    save_rig(file, rig, "From clumen calibrate stitch");
    print_rig_report(stitch_report(start, rig, seams, found.matches), file, options.preview);
}

}  // namespace clumen::cli

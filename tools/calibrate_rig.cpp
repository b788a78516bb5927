#include "tools/calibrate_rig.h"

#include "modules/io/path.h"
#include "modules/lens/rig_file.h"
#include "tools/calibrate.h"
#include "tools/print.h"
#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {
namespace {

std::unique_ptr<io::Writer> open_preview(const RigOptions& options, const std::vector<std::string>& inputs) {
    io::refuse_overwriting(inputs, {options.output});
    if (options.preview.empty()) return nullptr;
    if (io::same_place(options.preview, options.output))
        fail(ErrorCode::InvalidArgument, "two outputs are both {}", io::output_name(options.output));
    return open_rgb_preview(options.preview, {.files = inputs});
}

}  // namespace

std::unique_ptr<io::Writer> open_rgb_preview(const std::string& path, const io::StreamInfo& inputs) {
    auto writer = io::open_writer({.path = path}, inputs);
    const FrameFormat rgb = FrameFormat{"rgb", min_frame_size, min_frame_size}.with_defaults();
    if (writer->choose(rgb, {}).pixels != rgb.pixels)
        fail(ErrorCode::InvalidArgument, "the preview is RGB, which {} cannot hold; name a .png file",
             io::output_name(path));
    return writer;
}

void add_rig_flags(const Command& command, RigOptions& options) {
    const Group all = command.group("For all inputs");
    add_layout_flags(all, options.input);
    all.option("--start", "FRAME|MM:SS.s", "The first frame, counted from 0",
               [&](Text v) { options.selection.start = parse_start(v); });
    all.option("--device", "D", "gpu, cpu, an index or part of a name", [&](Text v) { options.device = v; });
    const Group output = command.group("Output");
    output.option("-o,--output", "FILE", "The rig file", [&](Text v) { options.output = v; });
    output.option("--preview", "FILE.png", "Draw the corners that were found",
                  [&](Text v) { options.preview = v; });
    command.require("--input");
    command.require("--output");
}

void save_rig(io::OutputFile& file, const lens::Rig& rig, const std::string& comment) {
    const std::string text = lens::write_rig(rig, comment);
    lens::parse_rig("that these pictures give", text);
    file.write(text);
    file.commit();
}

void print_rig_report(const std::string& report, const io::OutputFile& file, const std::string& preview) {
    std::fputs(report.c_str(), file.is_stream() || preview == "-" ? stderr : stdout);
}

GrayConverter::GrayConverter(const std::string& device)
    : pipeline_(CLContext::create(CLDevice::select(device)), "") {}

calibration::GrayPicture GrayConverter::operator()(const Frame& frame) {
    if (format_ != frame.format()) pipeline_.configure(frame.format(), {"gray8"});
    format_ = frame.format();
    pipeline_.push(frame);
    const Frame gray = pipeline_.drain().at(0);
    calibration::GrayPicture picture{gray.format().width, gray.format().height};
    picture.codes.resize(static_cast<size_t>(picture.width) * picture.height);
    for (int y = 0; y < picture.height; ++y)
        std::copy_n(gray.row(0, y), picture.width, &picture.codes[y * picture.width]);
    return picture;
}

RigOutputs::RigOutputs(const RigOptions& options, const std::vector<std::string>& inputs)
    : preview_path_(options.preview), preview_(open_preview(options, inputs)), file_(options.output, true) {}

void RigOutputs::ring_marks(size_t picture, const calibration::Sighting& sighting, const lens::Lens& lens,
                            bool used) {
    for (const calibration::Mark& mark : sighting.marks)
        sheet.ring(picture, mark.pixel, used && length(sighting.miss(lens, mark)) <= 2);
}

void RigOutputs::write_preview() {
    if (!preview_) return;
    preview_->write(sheet.draw());
    std::exchange(preview_, nullptr)->finish();
}

void RigOutputs::finish(const lens::Rig& rig, const std::string& comment, const std::string& report) {
    write_preview();
    save_rig(file_, rig, comment);
    print_rig_report(report, file_, preview_path_);
}

}  // namespace clumen::cli

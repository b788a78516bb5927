#include "tools/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <clumen/base/text.h>
#include <clumen/pipeline/graph.h>

namespace clumen::cli {
namespace {

constexpr const char* fit_name = "fit-beside";

/// Scales to the output's size, and leaves a picture that has it untouched.
class Fit : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        const FrameFormat& wanted = graph.requested_output();
        if (wanted.width == 0 || (wanted.width == picture.width && wanted.height == picture.height))
            return picture;
        return graph.apply(scale_, std::move(picture));
    }

private:
    Ref<CLImageHandler> scale_ = Registry::built_in().create("scale");
};

Pipeline fitting(const std::string& description, const Job& job, const PipelineOptions& options) {
    Registry registry = Registry::standard();
    registry.add({.name = fit_name, .accepts = {.composes_warps = true}, .create = create_handler<Fit>});
    return {job.context, trim(description).empty() ? fit_name : formatted("{} ! {}", description, fit_name),
            options, registry};
}

/// In linear light, where the curve's top is 1. BT.2408 puts it at 203 nits in PQ, and at 75% of HLG's
/// signal.
double reference_white(const Colorimetry& color) {
    const Transfer::Curve curve = color.transfer.curve;
    return curve == Transfer::Pq ? 0.0203 : curve == Transfer::Hlg ? 0.265 : 1;
}

/// The least that makes an input fit to be looked at.
Pipeline plain_view(const FrameFormat& input, const Job& job, const PipelineOptions& options) {
    const FrameFormat output = job.pipeline.plan().output;
    if (const double gain = reference_white(output.color) / reference_white(input.color); gain > 1)
        return fitting(formatted("exposure mode=manual digital-gain={}", gain), job, options);
    if (input.pixels.model() != ColorModel::Mosaic || output.pixels.model() == ColorModel::Mosaic)
        return fitting("", job, options);

    const auto& links = job.pipeline.links();
    if (links.size() < 2 || links[0].handler->info().name != "isp")
        return fitting("black-level ! demosaic", job, options);
    // What follows `isp` is what is being judged.
    Pipeline developed = fitting("isp", job, options);
    const auto settings = links[0].handler->settings();
    for (const Parameter& parameter : links[0].handler->parameters())
        if (settings->is_set(parameter.name))
            developed.set("isp", parameter.name, settings->value(parameter.name));
    return developed;
}

/// Columns in the smallest repeating unit of a row.
int column_step(PixelFormat pixels) {
    return pixels.model() == ColorModel::Mosaic ? 2 : 1 << pixels.chroma_subsampling().x;
}

/// The width that gives `picture` its own shape at `height` rows of pixels like `after`'s.
int width_beside(const FrameFormat& picture, int height, const FrameFormat& after) {
    if (picture.height == height && picture.pixel_aspect == after.pixel_aspect) return picture.width;
    const auto ratio = [](Rational aspect) { return 1.0 * aspect.num / aspect.den; };
    const double shape = picture.width * ratio(picture.pixel_aspect) / picture.height;
    const double width = std::min<double>(height * shape / ratio(after.pixel_aspect), max_frame_size);
    return std::max(2 * static_cast<int>(std::lround(width / 2)), min_frame_size);
}

/// Copies `part` to (x, y), and repeats its last column if `width` is one more than it has.
void paste(const Frame& part, const Frame& whole, int x, int y, int width) {
    const FrameFormat& shape = part.format();
    const PixelFormat pixels = shape.pixels;
    for (int plane = 0; plane < pixels.plane_count(); ++plane) {
        const size_t bytes = pixels.row_bytes(plane, shape.width);
        const size_t gap = pixels.row_bytes(plane, width) - bytes;
        for (int row = 0; row < pixels.rows(plane, shape.height); ++row) {
            uint8_t* to = whole.row(plane, pixels.rows(plane, y) + row) + pixels.row_bytes(plane, x);
            std::memcpy(to, part.row(plane, row), bytes);
            std::memcpy(to + bytes, to + bytes - gap, gap);
        }
    }
}

}  // namespace

Comparison::Comparison(const JobOptions& options, const Job& job, bool resizable)
    : context_(job.context), resizable_(resizable) {
    PipelineOptions unprofiled = options.pipeline;
    unprofiled.profile = false;
    const std::vector<FrameFormat> inputs = job.pipeline.plan().inputs;
    if (const std::string rival = options.compare.value_or(""); !rival.empty()) {
        panels_.push_back({fitting(rival, job, unprofiled), 0, inputs.size()});
        return;
    }
    for (const FrameFormat& input : inputs)
        panels_.push_back({plain_view(input, job, unprofiled), panels_.size(), 1});
}

void Comparison::configure(const std::vector<FrameFormat>& inputs, const FrameFormat& after) {
    const auto inputs_of = [&](const Panel& panel) {
        const auto own = std::span(inputs).subspan(panel.first, panel.count);
        return std::vector(own.begin(), own.end());
    };
    const int count = static_cast<int>(panels_.size());
    const int height = count == 1 ? after.height : after.height / count / 2 * 2;
    if (height < min_frame_size)
        fail(ErrorCode::Unsupported, "--compare cannot fit {} inputs into {} rows", count, after.height);
    if (resizable_ || left_width_ == 0)
        left_width_ = width_beside(panels_[0].pipeline.explain(inputs_of(panels_[0])).output, height, after);
    if (left_width_ + after.width >= max_frame_size)
        fail(
            ErrorCode::Unsupported,
            "--compare would make a picture {} pixels wide, which is too many; end the pipeline with 'scale'",
            left_width_ + after.width);

    for (Panel& panel : panels_) {
        const int rows = &panel == &panels_.back() ? after.height - (count - 1) * height : height;
        panel.pipeline.configure(inputs_of(panel), {after.pixels, left_width_, rows, after.color});
    }
    inputs_ = inputs;
    after_ = after;
}

void Comparison::push(FrameSet frames, const FrameFormat& after) {
    if (const auto inputs = formats_of(frames); inputs != inputs_ || after != after_)
        configure(inputs, after);
    // Only the job steers a camera.
    for (Frame& frame : frames) frame.capture.control = nullptr;
    for (Panel& panel : panels_) {
        const auto own = std::span(frames).subspan(panel.first, panel.count);
        panel.pipeline.push(FrameSet(own.begin(), own.end()));
    }
}

std::vector<Frame> Comparison::join(const Frame& after) {
    waiting_.push_back(after);
    return join_waiting();
}

std::vector<Frame> Comparison::finish() {
    for (Panel& panel : panels_) panel.pipeline.end_stream();
    return join_waiting();
}

std::vector<Frame> Comparison::join_waiting() {
    std::vector<Frame> joined;
    for (; !waiting_.empty(); waiting_.pop_front()) {
        for (Panel& panel : panels_) {
            if (!panel.next) panel.next = panel.pipeline.pull();
            if (!panel.next) return joined;
        }
        joined.push_back(join_next());
    }
    return joined;
}

Frame Comparison::join_next() {
    const Frame& after = waiting_.front();
    std::vector<Frame> parts;
    int rows = 0;
    for (Panel& panel : panels_) {
        parts.push_back(std::exchange(panel.next, std::nullopt).value_or(Frame{}));
        rows += parts.back().format().height;
    }
    FrameFormat shape = after.format();
    if (rows != shape.height || parts[0].format().pixels != shape.pixels)
        fail(ErrorCode::Unsupported, "a handler changed the picture to {}, which --compare cannot follow",
             to_string(shape));
    const int step = column_step(shape.pixels);
    const int left = (parts[0].format().width + step - 1) / step * step;
    shape.width += left;
    if (!pool_ || pool_->format() != shape) pool_ = make_ref<FramePool>(context_, shape);

    Frame whole = pool_->acquire();
    whole.timestamp = after.timestamp;
    whole.duration = after.duration;
    // The writer cuts the audio by it.
    whole.metadata = after.metadata;
    for (int y = 0; const Frame& part : parts) {
        paste(part, whole, 0, y, left);
        y += part.format().height;
    }
    paste(after, whole, left, 0, after.format().width);
    return whole;
}

}  // namespace clumen::cli

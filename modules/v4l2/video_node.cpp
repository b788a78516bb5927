#include "modules/v4l2/video_node.h"

#include <algorithm>
#include <climits>
#include <numeric>

#include <clumen/base/text.h>

namespace clumen::v4l2 {
namespace {

Size size_of(uint32_t width, uint32_t height) {
    const auto bounded = [](uint32_t side) { return static_cast<int>(std::clamp(side, 1U, 1U << 20)); };
    return {bounded(width), bounded(height)};
}

}  // namespace

std::optional<Rational> rate_of(v4l2_fract interval) {
    if (interval.numerator == 0 || interval.denominator == 0) return std::nullopt;
    const uint32_t common = std::gcd(interval.numerator, interval.denominator);
    const auto part = [&](uint32_t whole) {
        return static_cast<int>(std::min<uint32_t>(whole / common, INT_MAX));
    };
    return Rational{part(interval.denominator), part(interval.numerator)};
}

v4l2_fract interval_of(Rational rate) {
    return {static_cast<uint32_t>(rate.den), static_cast<uint32_t>(rate.num)};
}

VideoNode::VideoNode(const std::string& path) : Node(path) {
    v4l2_capability about{};
    if (!ask(VIDIOC_QUERYCAP, &about))
        fail(ErrorCode::Unsupported, "'{}' is not a camera; `clumen devices` lists them", path);
    name_ = formatted("{} ({})", text_of(about.card), text_of(about.driver));
    const uint32_t can = about.capabilities & V4L2_CAP_DEVICE_CAPS ? about.device_caps : about.capabilities;
    const bool captures = can & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE);
    // Old codecs and scalers say that they both capture and output.
    const bool outputs = can & (V4L2_CAP_VIDEO_OUTPUT | V4L2_CAP_VIDEO_OUTPUT_MPLANE);
    if (!captures || outputs || !(can & V4L2_CAP_STREAMING))
        fail(ErrorCode::Unsupported,
             "'{}' is a part of {} that streams no pictures; `clumen devices` lists those that do", path,
             name_);
    type_ = can & V4L2_CAP_VIDEO_CAPTURE ? V4L2_BUF_TYPE_VIDEO_CAPTURE : V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
}

std::vector<Mode> VideoNode::modes() const {
    std::vector<Mode> modes;
    std::vector<std::string> others;
    for (v4l2_fmtdesc entry{.type = type_}; ask(VIDIOC_ENUM_FMT, &entry); ++entry.index) {
        if (const Encoding* encoding = find_encoding(entry.pixelformat))
            add_sizes(*encoding, modes);
        else
            others.push_back(fourcc_name(entry.pixelformat));
    }
    if (modes.empty())
        fail(ErrorCode::BadData, "'{}' has no pixel format that clumen can use; it has {}", path(),
             others.empty() ? "none" : join(others, ", "));
    for (Mode& mode : modes) add_rates(mode);
    return modes;
}

void VideoNode::add_sizes(const Encoding& encoding, std::vector<Mode>& modes) const {
    v4l2_frmsizeenum entry{.pixel_format = encoding.fourcc};
    for (; ask(VIDIOC_ENUM_FRAMESIZES, &entry); ++entry.index) {
        if (entry.type == V4L2_FRMSIZE_TYPE_DISCRETE) {
            const Size size = size_of(entry.discrete.width, entry.discrete.height);
            modes.push_back({&encoding, size, size});
        } else {
            const v4l2_frmsize_stepwise& range = entry.stepwise;
            modes.push_back({&encoding, size_of(range.min_width, range.min_height),
                             size_of(range.max_width, range.max_height),
                             size_of(range.step_width, range.step_height)});
        }
    }
    // A driver that lists no sizes has its say when one is set.
    if (entry.index == 0)
        modes.push_back({&encoding, {min_frame_size, min_frame_size}, {max_frame_size, max_frame_size}});
}

void VideoNode::add_rates(Mode& mode) const {
    if (mode.least != mode.most) return;
    v4l2_frmivalenum entry{.pixel_format = mode.encoding->fourcc,
                           .width = static_cast<uint32_t>(mode.most.width),
                           .height = static_cast<uint32_t>(mode.most.height)};
    const auto add = [&](v4l2_fract interval) {
        if (const auto rate = rate_of(interval)) mode.rates.push_back(*rate);
    };
    for (; ask(VIDIOC_ENUM_FRAMEINTERVALS, &entry); ++entry.index) {
        mode.rates_are_range = entry.type != V4L2_FRMIVAL_TYPE_DISCRETE;
        add(mode.rates_are_range ? entry.stepwise.min : entry.discrete);
        if (mode.rates_are_range) add(entry.stepwise.max);
    }
    std::ranges::sort(mode.rates, std::greater(), to_double);
}

v4l2_pix_format_mplane VideoNode::unify(const v4l2_format& either) const {
    if (is_multi_planar()) return either.fmt.pix_mp;
    const v4l2_pix_format& single = either.fmt.pix;
    v4l2_pix_format_mplane shape{single.width, single.height, single.pixelformat, single.field,
                                 single.colorspace};
    shape.num_planes = 1;
    shape.plane_fmt[0] = {single.sizeimage, single.bytesperline};
    if (single.priv == V4L2_PIX_FMT_PRIV_MAGIC) {
        shape.ycbcr_enc = single.ycbcr_enc;
        shape.quantization = single.quantization;
        shape.xfer_func = single.xfer_func;
    }
    return shape;
}

v4l2_pix_format_mplane VideoNode::shape() const {
    v4l2_format either{.type = type_};
    demand(VIDIOC_G_FMT, &either, "read the format of");
    return unify(either);
}

v4l2_pix_format_mplane VideoNode::set_shape(const Choice& choice) const {
    v4l2_format either{.type = type_, .fmt = {.raw_data = {}}};
    const auto fill = [&](auto& shape) {
        shape.width = choice.size.width;
        shape.height = choice.size.height;
        shape.pixelformat = choice.encoding->fourcc;
        shape.field = V4L2_FIELD_ANY;
    };
    if (is_multi_planar())
        fill(either.fmt.pix_mp);
    else
        fill(either.fmt.pix);
    demand(VIDIOC_S_FMT, &either, "set the format of");
    const v4l2_pix_format_mplane shape = unify(either);
    const Size size = size_of(shape.width, shape.height);
    if (shape.pixelformat != choice.encoding->fourcc || size != choice.size) {
        const Encoding* instead = find_encoding(shape.pixelformat);
        fail(ErrorCode::Unsupported, "'{}' cannot give {} {}; the nearest that it can is {} {}", path(),
             choice.encoding->name, to_string(choice.size),
             instead ? instead->name : fourcc_name(shape.pixelformat), to_string(size));
    }
    return shape;
}

std::optional<Rational> VideoNode::settle_rate(std::optional<Rational> wanted) const {
    v4l2_streamparm stream{.type = type_};
    if (!ask(VIDIOC_G_PARM, &stream)) return std::nullopt;
    v4l2_captureparm& capture = stream.parm.capture;
    if (wanted && capture.capability & V4L2_CAP_TIMEPERFRAME) {
        capture.timeperframe = interval_of(*wanted);
        demand(VIDIOC_S_PARM, &stream, "set the frame rate of");
    }
    return rate_of(capture.timeperframe);
}

}  // namespace clumen::v4l2

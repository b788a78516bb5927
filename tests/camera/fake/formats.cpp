// What the video nodes offer, and their pictures.
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>

#include <unistd.h>

#include "tests/camera/fake/machine.h"

namespace fake {
namespace {

using Bytes = std::vector<uint8_t>;

/// After each row, and before each of the grabber's planes.
constexpr uint32_t padding = 16;

std::vector<uint32_t> formats_of(Video::Kind kind) {
    if (kind == Video::Webcam) return {V4L2_PIX_FMT_YUYV, V4L2_PIX_FMT_H264, V4L2_PIX_FMT_MJPEG};
    if (kind == Video::Grabber) return {V4L2_PIX_FMT_NV12, V4L2_PIX_FMT_NV12M};
    return {V4L2_PIX_FMT_YUYV, V4L2_PIX_FMT_SBGGR10P, V4L2_PIX_FMT_SRGGB10P, V4L2_PIX_FMT_SRGGB10,
            V4L2_PIX_FMT_SRGGB8};
}

std::vector<uint32_t> webcam_rates(uint32_t fourcc, uint32_t width) {
    return fourcc == V4L2_PIX_FMT_YUYV && width > 64 ? std::vector{5U} : std::vector{30U, 15U};
}

uint32_t row_bytes(uint32_t fourcc, uint32_t width) {
    if (fourcc == V4L2_PIX_FMT_YUYV || fourcc == V4L2_PIX_FMT_SRGGB10) return 2 * width;
    return fourcc == V4L2_PIX_FMT_SRGGB10P || fourcc == V4L2_PIX_FMT_SBGGR10P ? width * 5 / 4 : width;
}

void put_raw(uint8_t* row, uint32_t fourcc, size_t x, uint32_t code) {
    if (fourcc == V4L2_PIX_FMT_SRGGB8) {
        row[x] = code >> 2;
    } else if (fourcc == V4L2_PIX_FMT_SRGGB10) {
        row[2 * x] = code & 255;
        row[2 * x + 1] = code >> 8;
    } else {
        uint8_t* group = row + x / 4 * 5;
        group[x % 4] = code >> 2;
        group[4] = (x % 4 ? group[4] : 0) | (code & 3) << 2 * (x % 4);
    }
}

void paint_raw(const Video& video, Bytes& bytes) {
    const auto& sensor = video.machine.subdevice(1).controls;
    const std::array<int64_t, 4> truth{
        video.frame % 1024, sensor.at(V4L2_CID_EXPOSURE).at(video.frame),
        sensor.at(V4L2_CID_ANALOGUE_GAIN).at(video.frame),
        video.machine.subdevice(2).controls.at(V4L2_CID_FOCUS_ABSOLUTE).at(video.frame)};
    const double dimming = video.frame >= video.machine.scene.number("dim", INT64_MAX) ? 16 : 1;
    const double green = light / dimming * static_cast<double>(truth[Lines] * 256) /
                         static_cast<double>(256 - truth[GainCode]);
    for (size_t y = 0; y < video.shape.height; ++y)
        for (size_t x = 0; x < video.shape.width; ++x) {
            const double level = 64.5 + green * (x % 2 == y % 2 ? 0.6 : 1);
            const int64_t code = y == 0 && x < truth.size() ? truth[x] : static_cast<int64_t>(level);
            put_raw(&bytes[y * video.shape.plane_fmt[0].bytesperline], video.shape.pixelformat, x,
                    std::min<int64_t>(code, 1023));
        }
}

int list_size(Video::Kind kind, v4l2_frmsizeenum& entry) {
    const bool has_two = kind == Video::Webcam && entry.pixel_format == V4L2_PIX_FMT_YUYV;
    if (entry.index > (has_two ? 1 : 0)) return EINVAL;
    entry.type = V4L2_FRMSIZE_TYPE_STEPWISE;
    entry.stepwise = {16, 256, 2, 16, 256, 2};
    if (kind != Video::Webcam) return 0;
    const uint32_t width = has_two && entry.index == 0 ? 64 : 128;
    entry.type = V4L2_FRMSIZE_TYPE_DISCRETE;
    entry.discrete = {width, width * 3 / 4};
    return 0;
}

int exchange_format(Video& video, v4l2_format& either, bool setting) {
    if (V4L2_TYPE_IS_MULTIPLANAR(either.type) != video.is_multi_planar()) return EINVAL;
    if (setting && (!video.buffers.empty() || video.machine.scene.has("busy"))) return EBUSY;
    // The two structures begin alike.
    if (setting) video.set_shape(either.fmt.pix.pixelformat, either.fmt.pix.width, either.fmt.pix.height);
    const v4l2_pix_format_mplane& shape = video.shape;
    if (video.is_multi_planar())
        either.fmt.pix_mp = shape;
    else
        either.fmt.pix = {shape.width,
                          shape.height,
                          shape.pixelformat,
                          shape.field,
                          shape.plane_fmt[0].bytesperline,
                          shape.plane_fmt[0].sizeimage,
                          shape.colorspace,
                          V4L2_PIX_FMT_PRIV_MAGIC};
    return 0;
}

}  // namespace

void Video::set_shape(uint32_t fourcc, uint32_t width, uint32_t height) {
    if (!std::ranges::count(formats_of(kind), fourcc)) fourcc = formats_of(kind)[0];
    if (kind == Webcam) {
        width = width > 64 || fourcc == V4L2_PIX_FMT_MJPEG ? 128 : 64;
        height = width * 3 / 4;
        rate = webcam_rates(fourcc, width)[0];
    }
    shape = {std::clamp(width & ~1U, 16U, 256U), std::clamp(height & ~1U, 16U, 256U), fourcc, V4L2_FIELD_NONE,
             kind == Grabber ? V4L2_COLORSPACE_REC709 : V4L2_COLORSPACE_SRGB};
    if (kind == Grabber) shape.quantization = V4L2_QUANTIZATION_FULL_RANGE;
    const uint32_t pitch = row_bytes(fourcc, shape.width) + padding;
    const uint32_t header = kind == Grabber ? padding : 0;
    shape.num_planes = fourcc == V4L2_PIX_FMT_NV12M ? 2 : 1;
    shape.plane_fmt[0] = {header + pitch * shape.height * (fourcc == V4L2_PIX_FMT_NV12 ? 3 : 2) / 2, pitch};
    shape.plane_fmt[1] = {header + (pitch + padding) * shape.height / 2, pitch + padding};
    if (fourcc == V4L2_PIX_FMT_MJPEG) shape.plane_fmt[0] = {1 << 16, 0};
}

int Video::format_call(unsigned request, void* argument) {
    if (request == VIDIOC_ENUM_FMT) {
        auto& entry = *static_cast<v4l2_fmtdesc*>(argument);
        if (entry.index >= formats_of(kind).size()) return EINVAL;
        entry.pixelformat = formats_of(kind)[entry.index];
    } else if (request == VIDIOC_ENUM_FRAMESIZES) {
        return list_size(kind, *static_cast<v4l2_frmsizeenum*>(argument));
    } else if (request == VIDIOC_ENUM_FRAMEINTERVALS && kind == Webcam) {
        auto& entry = *static_cast<v4l2_frmivalenum*>(argument);
        const auto rates = webcam_rates(entry.pixel_format, entry.width);
        if (entry.index >= rates.size()) return EINVAL;
        entry.type = V4L2_FRMIVAL_TYPE_DISCRETE;
        entry.discrete = {1, rates[entry.index]};
    } else if ((request == VIDIOC_G_PARM || request == VIDIOC_S_PARM) && kind == Webcam) {
        v4l2_captureparm& capture = static_cast<v4l2_streamparm*>(argument)->parm.capture;
        if (request == VIDIOC_S_PARM && rate > 5)
            rate = capture.timeperframe.denominator > 22 * capture.timeperframe.numerator ? 30 : 15;
        capture = {.capability = V4L2_CAP_TIMEPERFRAME, .timeperframe = {1, rate}};
    } else if (request == VIDIOC_G_FMT || request == VIDIOC_S_FMT) {
        return exchange_format(*this, *static_cast<v4l2_format*>(argument), request == VIDIOC_S_FMT);
    } else {
        return ENOTTY;
    }
    return 0;
}

void Video::paint(Buffer& buffer) const {
    for (int index = 0; Plane & plane : buffer.planes) {
        Bytes bytes(plane.bytes, 0xff);
        const size_t header = kind == Grabber ? padding : 0;
        const size_t pitch = shape.plane_fmt[index].bytesperline;
        if (shape.pixelformat == V4L2_PIX_FMT_MJPEG) {
            std::ifstream file(machine.scene.text("jpeg", ""), std::ios::binary);
            bytes.assign(std::istreambuf_iterator<char>(file), {});
        } else if (kind == Receiver) {
            paint_raw(*this, bytes);
        } else {
            for (size_t y = 0; header + y * pitch < bytes.size(); ++y)
                for (size_t x = 0; x < row_bytes(shape.pixelformat, shape.width); ++x)
                    bytes[header + y * pitch + x] =
                        pattern(frame, index + static_cast<int>(y / shape.height), x, y % shape.height);
        }
        plane.used =
            pwrite(plane.memory, bytes.data(), bytes.size(), 0) / (machine.scene.has("short", frame) ? 2 : 1);
        ++index;
    }
}

}  // namespace fake

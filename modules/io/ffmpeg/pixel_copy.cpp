#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

extern "C" {
#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>
}

#include <clumen/base/text.h>

#include "modules/io/ffmpeg/pixels.h"

namespace clumen::io {
namespace {

/// One component of one row, as codes or as the bits of floats.
using Samples = std::vector<uint32_t>;

/// Calls `visit(sample, its place in the frame, its bytes)` along a row of an RGB or gray frame.
template <typename Visit>
void walk_row(const Frame& frame, int component, int y, Samples& samples, Visit visit) {
    const PixelFormat pixels = frame.format().pixels;
    const Component where = pixels.components()[component];
    const auto walk = [&](auto bytes) {
        uint8_t* place = frame.row(where.plane, y) + where.offset * bytes;
        for (uint32_t& sample : samples) {
            visit(sample, place, bytes);
            place += where.step * bytes;
        }
    };
    // With the size a constant, each copy is a single move.
    if (pixels.sample_type() == SampleType::U8) walk(std::integral_constant<size_t, 1>());
    if (pixels.sample_type() == SampleType::U16) walk(std::integral_constant<size_t, 2>());
    if (pixels.sample_type() == SampleType::F32) walk(std::integral_constant<size_t, 4>());
}

/// Stretches codes of `depth` bits so that white stays white in `pixels`.
void widen(Samples& samples, int depth, PixelFormat pixels) {
    if (depth == pixels.bits()) return;
    const uint32_t from = (1U << depth) - 1;
    if (pixels.sample_type() == SampleType::F32) {
        for (uint32_t& sample : samples)
            sample = std::bit_cast<uint32_t>(static_cast<float>(sample) / static_cast<float>(from));
        return;
    }
    const uint32_t to = (1U << pixels.bits()) - 1;
    for (uint32_t& sample : samples) sample = (sample * to + from / 2) / from;
}

/// Reads R, G, B or alpha from any RGB, gray or palette layout, and returns its depth.
int read_component(const AVFrame& frame, int component, int y, Samples& samples) {
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    const bool is_alpha = component == 3;
    if (is_alpha && !(layout.flags & AV_PIX_FMT_FLAG_ALPHA)) {
        std::ranges::fill(samples, 1);
        return 1;
    }
    int source = layout.nb_components >= 3 ? component : 0;
    if (is_alpha) source = layout.nb_components - 1;
    std::array<const uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    av_read_image_line2(samples.data(), planes.data(), frame.linesize, &layout, 0, y, source, frame.width, 0,
                        sizeof(uint32_t));
    if (frame.format == AV_PIX_FMT_MONOWHITE)
        for (uint32_t& sample : samples) sample ^= 1;
    if (frame.format == AV_PIX_FMT_PAL8) {
        const auto* argb = reinterpret_cast<const uint32_t*>(frame.data[1]);
        const int shift = is_alpha ? 24 : 16 - 8 * component;
        for (uint32_t& sample : samples) sample = argb[sample] >> shift & 0xff;
    }
    return layout.comp[source].depth;
}

/// swscale takes most RGB layouts to another by way of YUV, which is not exact.
void import_rgb_or_gray(const AVFrame& from, const Frame& to) {
    const PixelFormat pixels = to.format().pixels;
    Samples samples(from.width);
    for (int y = 0; y < from.height; ++y) {
        for (int component = 0; component < std::ssize(pixels.components()); ++component) {
            widen(samples, read_component(from, component, y, samples), pixels);
            walk_row(to, component, y, samples,
                     [](uint32_t sample, uint8_t* place, auto bytes) { std::memcpy(place, &sample, bytes); });
        }
    }
}

/// Calls `visit(our row, their row, its bytes)` down each plane of two frames that are laid out the same.
template <typename Visit>
void walk_planes(const Frame& ours, const AVFrame& theirs, Visit visit) {
    const PixelFormat pixels = ours.format().pixels;
    for (int plane = 0; plane < pixels.plane_count(); ++plane)
        for (int y = 0; y < pixels.rows(plane, theirs.height); ++y)
            visit(ours.row(plane, y), theirs.data[plane] + y * theirs.linesize[plane],
                  pixels.row_bytes(plane, theirs.width));
}

/// Asking swscale for a format of the same range keeps it from converting that.
AVPixelFormat planar_twin(PixelFormat pixels, AVPixelFormat source) {
    const bool full_range = std::string_view(av_get_pix_fmt_name(source)).starts_with("yuvj");
    return av_get_pix_fmt(formatted("yuv{}{}p{}", full_range ? "j" : "", pixels.name().substr(1, 3),
                                    pixels.bits() > 8 ? "10le" : "")
                              .c_str());
}

}  // namespace

std::optional<Frame> view_of(const std::shared_ptr<AVFrame>& decoded, const FrameFormat& shape) {
    const bool is_top_down = decoded->linesize[0] > 0;
    if (!is_top_down || !identical_format(static_cast<AVPixelFormat>(decoded->format))) return std::nullopt;
    std::vector<HostPlane> planes(shape.pixels.plane_count());
    for (size_t plane = 0; plane < planes.size(); ++plane)
        planes[plane] = {decoded->data[plane], static_cast<size_t>(decoded->linesize[plane])};
    return Frame::wrap(shape, planes, decoded);
}

PixelImporter::~PixelImporter() {
    sws_freeContext(scaler_);
}

void PixelImporter::copy(const AVFrame& from, const Frame& to) {
    if (identical_format(static_cast<AVPixelFormat>(from.format)))
        walk_planes(to, from, [](uint8_t* ours, const uint8_t* theirs, size_t bytes) {
            std::memcpy(ours, theirs, bytes);
        });
    else if (to.format().pixels.model() == ColorModel::Yuv)
        resample_yuv(from, to);
    else
        import_rgb_or_gray(from, to);
}

void PixelImporter::resample_yuv(const AVFrame& from, const Frame& to) {
    const auto source = static_cast<AVPixelFormat>(from.format);
    // swscale may write past the end of a row, so it gets a padded frame of FFmpeg's.
    const Av<AVFrame> planar = own(av_frame_alloc());
    const AVPixelFormat twin = planar_twin(to.format().pixels, source);
    scaler_ = sws_getCachedContext(scaler_, from.width, from.height, source, from.width, from.height, twin,
                                   SWS_BICUBIC | SWS_ACCURATE_RND, nullptr, nullptr, nullptr);
    if (!scaler_ || sws_scale_frame(scaler_, planar.get(), &from) < 0)
        fail(ErrorCode::Unsupported, "FFmpeg cannot convert {} to {}", av_get_pix_fmt_name(source),
             to.format().pixels.name());
    copy(*planar, to);
}

void export_pixels(const Frame& from, AVFrame& to) {
    const auto theirs = static_cast<AVPixelFormat>(to.format);
    if (identical_format(theirs)) {
        walk_planes(from, to,
                    [](const uint8_t* ours, uint8_t* row, size_t bytes) { std::memcpy(row, ours, bytes); });
        return;
    }
    // av_write_image_line2 adds its bits to those that are there.
    for (const AVBufferRef* buffer : to.buf)
        if (buffer) std::memset(buffer->data, 0, buffer->size);
    const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(theirs);
    Samples samples(to.width);
    for (int y = 0; y < to.height; ++y) {
        for (int component = 0; component < layout->nb_components; ++component) {
            walk_row(from, component, y, samples, [](uint32_t& sample, const uint8_t* place, auto bytes) {
                std::memcpy(&sample, place, bytes);
            });
            av_write_image_line2(samples.data(), to.data, to.linesize, layout, 0, y, component, to.width,
                                 sizeof(uint32_t));
        }
    }
}

}  // namespace clumen::io

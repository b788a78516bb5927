#include "modules/io/ffmpeg/encoder.h"

#include <algorithm>

#include <clumen/base/text.h>

#include "modules/io/ffmpeg/codec_lists.h"
#include "modules/io/ffmpeg/encoder_options.h"
#include "modules/io/ffmpeg/pixels.h"
#include "modules/io/ffmpeg/tags.h"
#include "modules/io/format_choice.h"

namespace clumen::io {
namespace {

/// JPEG has no colour tags, and every reader assumes these.
void impose_jpeg_color(Colorimetry& color) {
    const bool other_matrix = color.matrix != YuvMatrix::Unspecified && color.matrix != YuvMatrix::Bt601;
    if (other_matrix || color.range == Range::Limited)
        fail(ErrorCode::InvalidArgument,
             "JPEG is always full-range bt601; drop --out-range and --out-yuv-matrix");
    color.matrix = YuvMatrix::Bt601;
    color.range = Range::Full;
    color.siting = ChromaSiting::Center;
}

}  // namespace

Encoder::Encoder(const OutputOptions& options, AVCodecID usual)
    : kind_(&find_encoder(lowercase(options.codec), usual)), options_(options.codec_options) {
    configured_context();  // A wrong option is reported before any work.
}

Av<AVCodecContext> Encoder::configured_context() {
    Av<AVCodecContext> codec = own(avcodec_alloc_context3(kind_));
    complaints_.listen_to(*codec);
    codec->thread_count = 0;
    set_encoder_options(*codec, options_);
    return codec;
}

std::vector<AVPixelFormat> Encoder::layouts() const {
    if (kind_->id == AV_CODEC_ID_MJPEG)
        return {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUVJ444P};
    std::vector<AVPixelFormat> layouts;
    const AVPixelFormat* list = listed_layouts(*kind_);
    for (const AVPixelFormat* layout = list; layout && *layout != AV_PIX_FMT_NONE; ++layout)
        layouts.push_back(*layout);
    if (!list)
        for (const AVPixFmtDescriptor* layout = nullptr; (layout = av_pix_fmt_desc_next(layout));)
            layouts.push_back(av_pix_fmt_desc_get_id(layout));
    std::erase_if(layouts, [](AVPixelFormat layout) {
        return !exportable_format(layout) ||
               std::string_view(av_get_pix_fmt_name(layout)).starts_with("yuvj");
    });
    std::ranges::stable_partition(
        layouts, [](AVPixelFormat layout) { return static_cast<bool>(identical_format(layout)); });
    return layouts;
}

FrameFormat Encoder::choose(PixelFormat ideal, FrameFormat wanted) const {
    std::vector<PixelFormat> choices;
    for (const AVPixelFormat layout : layouts()) choices.push_back(exportable_format(layout));
    wanted.pixels = choose_pixels(wanted.pixels, ideal, choices, formatted("the {} encoder", kind_->name));
    if (kind_->id == AV_CODEC_ID_MJPEG) impose_jpeg_color(wanted.color);
    return wanted;
}

void Encoder::start(const FrameFormat& shape, Timing timing, bool global_header) {
    codec_ = configured_context();
    const std::vector<AVPixelFormat> choices = layouts();
    const auto layout = std::ranges::find(choices, shape.pixels, exportable_format);
    if (layout == choices.end())
        fail(ErrorCode::Internal, "the {} encoder was given {}", kind_->name, shape.pixels.name());
    codec_->pix_fmt = *layout;
    codec_->width = shape.width;
    codec_->height = shape.height;
    codec_->sample_aspect_ratio = to_av(shape.pixel_aspect);
    codec_->time_base = timing.time_base;
    codec_->framerate = timing.rate;
    set_color(*codec_, shape);
    if (global_header) codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (const int status = avcodec_open2(codec_.get(), kind_, nullptr); status < 0)
        fail(ErrorCode::Unsupported, "the {} encoder refuses {}{}: {}", kind_->name, to_string(shape),
             options_.empty() ? "" : " with these options", complaints_.take(status));
}

void Encoder::encode(const Frame& frame, int64_t ticks, const PacketSink& sink) {
    // A copy, since encoders want rows aligned and padded in FFmpeg's way, and may hold frames for long.
    const Av<AVFrame> copy = own(av_frame_alloc());
    copy->format = codec_->pix_fmt;
    copy->width = codec_->width;
    copy->height = codec_->height;
    if (av_frame_get_buffer(copy.get(), 0) < 0) throw std::bad_alloc();
    export_pixels(frame, *copy);
    copy->pts = ticks;
    copy->quality = codec_->global_quality;
    copy->sample_aspect_ratio = codec_->sample_aspect_ratio;
    copy->color_primaries = codec_->color_primaries;
    copy->color_trc = codec_->color_trc;
    copy->colorspace = codec_->colorspace;
    copy->color_range = codec_->color_range;
    copy->chroma_location = codec_->chroma_sample_location;
    send(copy.get(), sink);
}

void Encoder::drain(const PacketSink& sink) {
    send(nullptr, sink);
}

void Encoder::send(const AVFrame* frame, const PacketSink& sink) {
    const Av<AVPacket> packet = own(av_packet_alloc());
    int status = avcodec_send_frame(codec_.get(), frame);
    while (status >= 0 && (status = avcodec_receive_packet(codec_.get(), packet.get())) >= 0) sink(*packet);
    if (status != AVERROR(EAGAIN) && status != AVERROR_EOF)
        fail(ErrorCode::Io, "the {} encoder failed: {}", kind_->name, complaints_.take(status));
}

}  // namespace clumen::io

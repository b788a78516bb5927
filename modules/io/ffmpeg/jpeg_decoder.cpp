#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/io/ffmpeg/pixels.h"
#include "modules/io/ffmpeg/tags.h"

namespace clumen::io {
namespace {

class FfmpegJpegDecoder : public JpegDecoder {
public:
    FfmpegJpegDecoder() {
        const AVCodec* kind = avcodec_find_decoder(AV_CODEC_ID_MJPEG);
        if (!kind) fail(ErrorCode::Unsupported, "this FFmpeg cannot decode MJPEG");
        codec_ = own(avcodec_alloc_context3(kind));
        complaints_.listen_to(*codec_);
        codec_->max_pixels = int64_t{max_frame_size} * max_frame_size;
        // A picture that lost a USB packet is dropped, rather than shown half grey.
        codec_->err_recognition = AV_EF_EXPLODE;
        if (const int status = avcodec_open2(codec_.get(), kind, nullptr); status < 0)
            fail(ErrorCode::Unsupported, "cannot decode MJPEG: {}", complaints_.take(status));
    }

    std::optional<Frame> decode(std::span<const uint8_t> bytes) override {
        // FFmpeg reads a little past the end, so the packet must be its own.
        const Av<AVPacket> packet = own(av_packet_alloc());
        if (av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) throw std::bad_alloc();
        std::ranges::copy(bytes, packet->data);
        const std::shared_ptr<AVFrame> decoded = own(av_frame_alloc());
        int status = avcodec_send_packet(codec_.get(), packet.get());
        if (status >= 0) status = avcodec_receive_frame(codec_.get(), decoded.get());
        const std::string complaint = complaints_.take(status);
        if (status < 0) {
            log(LogLevel::Info, formatted("a JPEG picture is damaged: {}", complaint));
            return std::nullopt;
        }

        FrameFormat shape{holding_format(*decoded), decoded->width, decoded->height, color_of(*decoded)};
        shape.color.transfer.curve = Transfer::Srgb;
        check_input_format(shape, "a JPEG picture");
        if (auto view = view_of(decoded, shape)) return view;
        Frame frame = Frame::allocate(shape);
        importer_.copy(*decoded, frame);
        return frame;
    }

private:
    Complaints complaints_;
    Av<AVCodecContext> codec_;
    PixelImporter importer_;
};

}  // namespace

std::unique_ptr<JpegDecoder> open_jpeg_decoder() {
    return std::make_unique<FfmpegJpegDecoder>();
}

}  // namespace clumen::io

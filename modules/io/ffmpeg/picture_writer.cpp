#include <filesystem>
#include <utility>

#include <clumen/base/text.h>

#include "modules/io/ffmpeg/encoder.h"
#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/io/output_file.h"

namespace clumen::io {
namespace {

/// These types are an encoder's one packet, with no container around it.
AVCodecID picture_codec(const std::string& type) {
    const std::string name = "picture." + type;
    const AVOutputFormat* container = av_guess_format(nullptr, name.c_str(), nullptr);
    if (!container || std::string_view(container->name) != "image2") return AV_CODEC_ID_NONE;
    return av_guess_codec(container, nullptr, name.c_str(), nullptr, AVMEDIA_TYPE_VIDEO);
}

class PictureWriter : public Writer {
public:
    PictureWriter(const OutputOptions& options, AVCodecID codec)
        : encoder_(options, codec), path_(options.path), file_(options.path, options.overwrite) {
        if (encoder_.kind().id != codec)
            fail(ErrorCode::InvalidArgument, "{} is a {} picture, so it cannot hold {}", file_.name(),
                 avcodec_get_name(codec), options.codec);
    }

    FrameFormat choose(const FrameFormat& natural, FrameFormat wanted) const override {
        wanted = encoder_.choose(ideal(natural.pixels), wanted);
        if (wanted.color.range == Range::Unspecified && wanted.pixels.model() != ColorModel::Yuv)
            wanted.color.range = Range::Full;
        return wanted;
    }
    bool takes_changes() const override { return true; }
    bool holds_one_picture() const override { return !file_.is_stream(); }

    void write(const Frame& frame) override {
        if (std::exchange(written_, true) && holds_one_picture()) fail_several();
        const auto sink = [&](const AVPacket& packet) {
            file_.write({packet.data, static_cast<size_t>(packet.size)});
        };
        encoder_.start(frame.format(), {}, false);
        encoder_.encode(frame, 0, sink);
        encoder_.drain(sink);
    }

    void finish() override { file_.commit(); }

private:
    PixelFormat ideal(PixelFormat natural) const {
        const AVCodecID codec = encoder_.kind().id;
        const ColorModel model = natural.model();
        if (codec == AV_CODEC_ID_MJPEG)
            return model == ColorModel::Yuv || model == ColorModel::Gray ? natural : "i444";
        if (codec == AV_CODEC_ID_PNG) return natural.has_alpha() ? "rgba" : "rgb";
        if (model == ColorModel::Rgb || model == ColorModel::Gray) return natural;
        return natural.bits() > 8 ? "rgb48" : "rgb";
    }

    [[noreturn]] void fail_several() const {
        std::filesystem::path numbered(path_);
        numbered.replace_filename(numbered.stem().string() + "%04d" + numbered.extension().string());
        fail(ErrorCode::InvalidArgument,
             "{} holds one picture, but the input has more frames; write them all to '{}', or pick one with "
             "--frames 1 and --start",
             file_.name(), numbered.string());
    }

    Encoder encoder_;
    std::string path_;
    OutputFile file_;
    bool written_ = false;
};

}  // namespace

bool is_picture_type(const std::string& type) {
    return picture_codec(type) != AV_CODEC_ID_NONE;
}

std::unique_ptr<Writer> open_picture_writer(const OutputOptions& options, const std::string& type) {
    return std::make_unique<PictureWriter>(options, picture_codec(type));
}

}  // namespace clumen::io

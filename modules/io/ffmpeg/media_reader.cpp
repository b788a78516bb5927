#include <algorithm>
#include <utility>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/ffmpeg/decoder.h"
#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/io/ffmpeg/pixels.h"
#include "modules/io/ffmpeg/tags.h"
#include "modules/io/path.h"

namespace clumen::io {
namespace {

#ifdef AV_FRAME_FLAG_INTERLACED
bool is_interlaced(const AVFrame& frame) {
    return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
}
int64_t duration_of(const AVFrame& frame) {
    return frame.duration;
}
#else
bool is_interlaced(const AVFrame& frame) {
    return frame.interlaced_frame != 0;
}
int64_t duration_of(const AVFrame& frame) {
    return frame.pkt_duration;
}
#endif

/// Picture files, alone or end to end. FFmpeg makes up a rate for them.
bool holds_pictures(const AVFormatContext& container) {
    const std::string_view name = container.iformat->name;
    return name == "image2" || name.ends_with("_pipe");
}

/// By name, since FFmpeg 5 does not flag these as having no timestamps.
bool is_bare_stream(const AVFormatContext& container) {
    return std::ranges::count(split("av1 h264 hevc m4v mjpeg mpegvideo obu vc1 vvc", ' '),
                              container.iformat->name) > 0;
}

class MediaReader : public Reader {
public:
    MediaReader(InputFile file, const InputOptions& options)
        : demuxer_(std::move(file)),
          decoder_(demuxer_),
          is_picture_(holds_pictures(demuxer_.container())),
          next_(decoder_.decode()) {
        const InputFile& source = demuxer_.file();
        info_.format = format_of(*next_);
        info_.interlaced = is_interlaced(*next_);
        info_.files = {source.path()};
        info_.repeatable = source.repeatable();
        // What follows the picture in a camera's JPEG file is a preview or a depth map, not a frame.
        is_single_ = is_picture_ && is_picture_type(extension_of(source.path())) && source.repeatable();
        if (is_single_) info_.frames = 1;
        if (is_bare_stream(demuxer_.container()))
            describe_bare_stream(options);
        else if (!is_picture_)
            describe_video();
        const auto layout = static_cast<AVPixelFormat>(next_->format);
        if (const std::string loss = loss_in_holding(layout); !loss.empty())
            log(LogLevel::Warning, formatted("{} is {}, which is read as {}, without {}", source.name(),
                                             av_get_pix_fmt_name(layout), info_.format.pixels.name(), loss));
    }

    std::optional<Frame> read() override {
        const std::shared_ptr<AVFrame> decoded = take();
        if (!decoded) return std::nullopt;
        Frame frame = import(decoded);
        note_light_levels(*decoded, decoder_.stream(), light_levels_);
        frame.metadata = light_levels_;
        if (info_.time_base) stamp(frame, *decoded);
        return frame;
    }

    void approach(Time timestamp) override {
        if (decoder_.seek_before(timestamp)) next_.reset();
    }

private:
    Av<AVFrame> take() { return next_ || is_single_ ? std::move(next_) : decoder_.decode(); }

    /// A codec's stream with no container is untimed. It may hint at a rate, or give its clock's instead.
    void describe_bare_stream(const InputOptions& options) {
        constexpr double fastest_real_rate = 500;
        const AVRational hint = av_guess_frame_rate(&demuxer_.container(), &decoder_.stream(), nullptr);
        if (!options.rate && av_q2d(hint) <= fastest_real_rate) info_.rate = from_av(hint);
    }

    void describe_video() {
        AVStream& stream = decoder_.stream();
        // The guess is the tidy nominal rate, unless the frames come so unevenly that it is far off.
        const AVRational guess = av_guess_frame_rate(&demuxer_.container(), &stream, nullptr);
        const bool far_off = from_av(stream.avg_frame_rate) &&
                             std::abs(av_q2d(guess) / av_q2d(stream.avg_frame_rate) - 1) > 0.01;
        info_.rate = from_av(far_off ? av_d2q(av_q2d(stream.avg_frame_rate), 1000) : guess);
        if (stream.nb_frames > 0)
            info_.frames = stream.nb_frames;
        else if (info_.rate && demuxer_.container().duration > 0)
            info_.frames =
                av_rescale_q(demuxer_.container().duration, {1, AV_TIME_BASE}, av_inv_q(to_av(*info_.rate)));
        info_.has_audio = std::ranges::any_of(demuxer_.streams(), [](const AVStream* other) {
            return other->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        });
        if (next_->best_effort_timestamp == AV_NOPTS_VALUE) return;
        info_.time_base = from_av(stream.time_base);
        info_.first_timestamp = to_time(next_->best_effort_timestamp, stream.time_base);
    }

    FrameFormat format_of(AVFrame& decoded) {
        const std::string name = demuxer_.file().name();
        FrameFormat shape{holding_format(decoded), decoded.width, decoded.height, color_of(decoded)};
        if (!shape.pixels)
            fail(ErrorCode::Unsupported, "{} holds {} pixels, which clumen cannot read", name,
                 av_get_pix_fmt_name(static_cast<AVPixelFormat>(decoded.format)));
        const AVRational aspect =
            av_guess_sample_aspect_ratio(&demuxer_.container(), &decoder_.stream(), &decoded);
        shape.pixel_aspect = from_av(aspect).value_or(Rational{});
        // A video may say how it is turned on its first frame alone.
        const bool is_later_in_video = info_.format.pixels && !is_picture_;
        shape.orientation =
            is_later_in_video ? info_.format.orientation : orientation_of(decoded, decoder_.stream());
        if (is_picture_ && shape.color.transfer.curve == Transfer::Unspecified) {
            const bool is_float = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(decoded.format))->flags &
                                  AV_PIX_FMT_FLAG_FLOAT;
            shape.color.transfer.curve = is_float ? Transfer::Linear : Transfer::Srgb;
        }
        check_input_format(shape, name);
        return shape;
    }

    Frame import(const std::shared_ptr<AVFrame>& decoded) {
        const FrameFormat shape = format_of(*decoded);
        if (auto view = view_of(decoded, shape)) return std::move(*view);
        Frame frame = blank_frame(shape);
        importer_.copy(*decoded, frame);
        return frame;
    }

    /// A frame with no time of its own follows the one before.
    void stamp(Frame& frame, const AVFrame& decoded) {
        const AVRational unit = decoder_.stream().time_base;
        const int64_t ticks = decoded.best_effort_timestamp;
        const Time timestamp = ticks == AV_NOPTS_VALUE ? end_ : to_time(ticks, unit);
        const Time duration = duration_of(decoded) > 0
                                  ? to_time(duration_of(decoded), unit)
                                  : to_time(1, av_inv_q(to_av(info_.rate.value_or(default_rate))));
        frame.timestamp = timestamp;
        frame.duration = duration;
        end_ = timestamp + duration;
    }

    Demuxer demuxer_;
    Decoder decoder_;
    PixelImporter importer_;
    bool is_picture_;
    bool is_single_ = false;
    /// Only a decoded frame tells the format for certain, so the first is decoded on opening.
    Av<AVFrame> next_;
    Time end_{};
    /// Kept, since some codecs give them only with key frames.
    Metadata light_levels_;
};

}  // namespace

std::unique_ptr<Reader> open_media_reader(InputFile file, const InputOptions& options) {
    return std::make_unique<MediaReader>(std::move(file), options);
}

}  // namespace clumen::io

#include <map>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/ffmpeg/audio_copy.h"
#include "modules/io/ffmpeg/codec_lists.h"
#include "modules/io/ffmpeg/encoder.h"
#include "modules/io/ffmpeg/ffmpeg.h"
#include "modules/io/format_choice.h"
#include "modules/io/path.h"

namespace clumen::io {
namespace {

bool is_named(const AVOutputFormat& container, std::string_view name) {
    return container.name == name;
}

/// FFmpeg's usual codecs for these two are far older than what they carry today.
AVCodecID usual_codec(const AVOutputFormat& container) {
    const bool prefers_h264 = is_named(container, "mpegts") || is_named(container, "flv");
    return prefers_h264 && avcodec_find_encoder_by_name("libx264") ? AV_CODEC_ID_H264 : container.video_codec;
}

/// The input's own unit keeps uneven timestamps exact, where the container and the codec allow them.
Encoder::Timing timing_for(const StreamInfo& source, const AVOutputFormat& container, const AVCodec& codec) {
    const AVRational rate = to_av(source.rate.value_or(default_rate));
    const bool fixed_rate = is_named(container, "avi") || (container.flags & AVFMT_NOTIMESTAMPS) ||
                            listed_rates(codec) || codec.id == AV_CODEC_ID_THEORA;
    AVRational time_base = source.time_base && !fixed_rate ? to_av(*source.time_base) : av_inv_q(rate);
    if (codec.id == AV_CODEC_ID_MPEG4 && time_base.den > UINT16_MAX) {
        if (!fixed_rate) return {{1, 60000}, rate};
        av_reduce(&time_base.num, &time_base.den, time_base.num, time_base.den, UINT16_MAX);
    }
    return {time_base, rate};
}

class VideoWriter : public Writer {
public:
    VideoWriter(const OutputOptions& options, const AVOutputFormat& container, StreamInfo source)
        : source_(std::move(source)), encoder_(options, usual_codec(container)), muxer_(options, container) {
        source_.has_audio &= options.with_audio;
        const AVCodecID codec = encoder_.kind().id;
        // Matroska takes more than it lists, and raw video is listed under no one tag.
        const bool is_unlisted = is_named(container, "matroska") || codec == AV_CODEC_ID_RAWVIDEO;
        if (!is_unlisted && avformat_query_codec(&container, codec, FF_COMPLIANCE_NORMAL) == 0)
            fail(ErrorCode::InvalidArgument, "{} cannot hold {}; choose another --codec, or an .mkv file",
                 muxer_.name(), avcodec_get_name(codec));
        timing_ = timing_for(source_, container, encoder_.kind());
    }

    FrameFormat choose(const FrameFormat& natural, FrameFormat wanted) const override {
        FrameFormat chosen = encoder_.choose(ideal_for_video(natural.pixels), wanted);
        if (!wanted.pixels && chosen.pixels.model() == ColorModel::Gray &&
            natural.pixels.model() != ColorModel::Gray)
            fail(ErrorCode::Unsupported,
                 "clumen can give the {} encoder only gray; choose another type of file, or --out-format {}",
                 encoder_.kind().name, chosen.pixels.name());
        const Subsampling chroma = chosen.pixels.chroma_subsampling();
        const bool splits_chroma = (natural.width & chroma.x) != 0 || (natural.height & chroma.y) != 0;
        const AVCodecID codec = encoder_.kind().id;
        if (!wanted.pixels && splits_chroma && (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC)) {
            chosen = encoder_.choose(chosen.pixels.bits() > 8 ? "i444p10" : "i444", wanted);
            log(LogLevel::Warning,
                formatted("{} cannot subsample the odd size {}x{}, so the video is 4:4:4, which some players "
                          "lack; crop or scale to an even size to avoid that",
                          avcodec_get_name(codec), natural.width, natural.height));
        }
        if (is_named(muxer_.kind(), "avi")) {  // It has no colour tags, so players assume the defaults.
            const FrameFormat untagged{chosen.pixels, natural.width, natural.height, chosen.color};
            chosen.color.matrix = untagged.with_defaults().color.matrix;
            chosen.color.range = untagged.with_defaults().color.range;
        }
        return chosen;
    }

    void write(const Frame& frame) override {
        if (!video_) start(frame.format());
        // Encoders need rising times, which a coarser unit or a damaged input may not give.
        const int64_t ticks =
            std::max(to_ticks(frame.timestamp.value_or(Time{}), timing_.time_base), next_ticks_);
        next_ticks_ = ticks + 1;
        durations_[ticks] =
            std::max<int64_t>(to_ticks(frame.duration.value_or(Time{}), timing_.time_base), 1);
        encoder_.encode(frame, ticks, sink_);
        if (audio_) audio_->follow(frame);
    }

    void finish() override {
        encoder_.drain(sink_);
        muxer_.finish();
    }

    void copy_remaining_audio() override {
        if (audio_) audio_->copy_rest();
    }

private:
    void start(const FrameFormat& shape) {
        encoder_.start(shape, timing_, (muxer_.kind().flags & AVFMT_GLOBALHEADER) != 0);
        const Av<AVCodecParameters> parameters = own(avcodec_parameters_alloc());
        if (avcodec_parameters_from_context(parameters.get(), encoder_.context()) < 0) throw std::bad_alloc();
        video_ = &muxer_.add_stream(*parameters, timing_.time_base);
        video_->avg_frame_rate = timing_.rate;
        if (source_.has_audio && source_.repeatable)
            audio_.emplace(source_.files.front(), muxer_);
        else if (source_.has_audio)
            log(LogLevel::Warning, formatted("audio is copied only from files, so that of {} is left out",
                                             input_name(source_.files.front())));
        muxer_.start();
    }

    void write_packet(AVPacket& packet) {
        // Encoders drop durations, and without the last one a container cuts its frame off.
        if (const auto known = durations_.extract(packet.pts)) packet.duration = known.mapped();
        muxer_.write(packet, *video_, timing_.time_base);
    }

    StreamInfo source_;
    Encoder encoder_;
    Muxer muxer_;
    Encoder::Timing timing_;
    Encoder::PacketSink sink_ = [this](AVPacket& packet) { write_packet(packet); };
    AVStream* video_ = nullptr;
    std::optional<AudioCopy> audio_;
    int64_t next_ticks_ = INT64_MIN;
    /// Of the frames inside the encoder, by their times.
    std::map<int64_t, int64_t> durations_;
};

}  // namespace

std::unique_ptr<Writer> open_video_writer(const OutputOptions& options, const std::string& type,
                                          const StreamInfo& source) {
    return std::make_unique<VideoWriter>(options, find_container(type), source);
}

}  // namespace clumen::io

#include "modules/io/ffmpeg/muxer.h"

#include <algorithm>

extern "C" {
#include <libavutil/opt.h>
}

#include <clumen/base/text.h>

namespace clumen::io {
namespace {

Av<AVFormatContext> new_container(const AVOutputFormat& kind) {
    AVFormatContext* container = nullptr;
    avformat_alloc_output_context2(&container, &kind, nullptr, nullptr);
    return own(container);
}

AVStream& new_stream(AVFormatContext& container, const AVCodecParameters& parameters, AVRational time_base) {
    AVStream* stream = avformat_new_stream(&container, nullptr);
    if (!stream || avcodec_parameters_copy(stream->codecpar, &parameters) < 0) throw std::bad_alloc();
    stream->time_base = time_base;
    stream->sample_aspect_ratio = parameters.sample_aspect_ratio;
    // Another container's tag for the codec may mean nothing in this one.
    if (parameters.codec_type == AVMEDIA_TYPE_AUDIO) stream->codecpar->codec_tag = 0;
    return *stream;
}

}  // namespace

const AVOutputFormat& find_container(const std::string& type) {
    const AVOutputFormat* kind = av_guess_format(type.c_str(), nullptr, nullptr);
    if (!kind) kind = av_guess_format(nullptr, ("video." + type).c_str(), nullptr);
    if (!kind)
        fail(ErrorCode::InvalidArgument, "'{}' is not a known type of output; {}", type,
             suggest(type, split("png jpg jpeg tiff mp4 mkv mov webm avi y4m yuv raw", ' ')));
    if (kind->video_codec == AV_CODEC_ID_NONE)
        fail(ErrorCode::InvalidArgument, "{} files hold no video", type);
    if (kind->flags & AVFMT_NOFILE)
        fail(ErrorCode::InvalidArgument, "{} is not a single file, so clumen does not write it", type);
    return *kind;
}

Muxer::Muxer(const OutputOptions& options, const AVOutputFormat& kind)
    : file_(options.path, options.overwrite), container_(new_container(kind)) {
    bridge_.attach(*container_);
    complaints_.listen_to(*container_);
    // MP4 and its kin go back to write their index, unless fragmented. Others have no such option.
    if (file_.is_stream())
        av_opt_set(container_.get(), "movflags", "frag_keyframe+delay_moov", AV_OPT_SEARCH_CHILDREN);
}

bool Muxer::takes_audio(const AVCodecParameters& stream) const {
    const int listed = avformat_query_codec(&kind(), stream.codec_id, FF_COMPLIANCE_NORMAL);
    const bool is_transport_stream = std::string_view(kind().name) == "mpegts";
    if (listed < 0 && !is_transport_stream) return stream.codec_id == kind().audio_codec;
    // A transport stream accepts anything, but as data that no player knows.
    if (is_transport_stream)
        return std::ranges::count(split("aac ac3 dts eac3 mp2 mp3 opus truehd", ' '),
                                  avcodec_get_name(stream.codec_id)) > 0;
    if (listed == 0) return false;
    // Containers list codecs that they then refuse, as experimental or for their parameters, so try it.
    const Av<AVFormatContext> trial = new_container(kind());
    new_stream(*trial, stream, {1, std::max(stream.sample_rate, 1)});
    if (avio_open_dyn_buf(&trial->pb) < 0) throw std::bad_alloc();
    const int status = avformat_write_header(trial.get(), nullptr);
    uint8_t* header = nullptr;
    avio_close_dyn_buf(trial->pb, &header);
    av_free(header);
    return status >= 0;
}

AVStream& Muxer::add_stream(const AVCodecParameters& parameters, AVRational time_base) {
    return new_stream(*container_, parameters, time_base);
}

void Muxer::start() {
    check(avformat_write_header(container_.get(), nullptr));
}

void Muxer::write(AVPacket& packet, const AVStream& stream, AVRational time_base) {
    packet.stream_index = stream.index;
    packet.pos = -1;
    av_packet_rescale_ts(&packet, time_base, stream.time_base);
    check(av_interleaved_write_frame(container_.get(), &packet));
}

void Muxer::finish() {
    check(av_write_trailer(container_.get()));
    file_.commit();
}

void Muxer::check(int status) {
    bridge_.rethrow();
    if (status < 0) fail(ErrorCode::Io, "cannot write {}: {}", name(), complaints_.take(status));
}

}  // namespace clumen::io

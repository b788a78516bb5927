#include "modules/io/ffmpeg/decoder.h"

#include <utility>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/io/reader.h"

namespace clumen::io {

Decoder::Decoder(Demuxer& demuxer) : demuxer_(demuxer) {
    const std::string name = demuxer.file().name();
    const int index = av_find_best_stream(&demuxer.container(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0) fail(ErrorCode::BadData, "{} holds no picture or video", name);
    stream_ = demuxer.streams()[index];
    for (AVStream* other : demuxer.streams())
        if (other != stream_) other->discard = AVDISCARD_ALL;

    const AVCodecParameters* parameters = stream_->codecpar;
    if (parameters->width > 0) check_input_format({"gray8", parameters->width, parameters->height}, name);
    const AVCodec* kind = avcodec_find_decoder(parameters->codec_id);
    if (!kind)
        fail(ErrorCode::Unsupported, "{} holds {}, which this FFmpeg cannot decode", name,
             avcodec_get_name(parameters->codec_id));
    codec_ = own(avcodec_alloc_context3(kind));
    demuxer.complaints().listen_to(*codec_);
    int status = avcodec_parameters_to_context(codec_.get(), parameters);
    codec_->pkt_timebase = stream_->time_base;
    codec_->thread_count = 0;
    codec_->max_pixels = int64_t{max_frame_size} * max_frame_size;
    if (status >= 0) status = avcodec_open2(codec_.get(), kind, nullptr);
    if (status < 0) fail(ErrorCode::BadData, "cannot decode {}: {}", name, demuxer.complaints().take(status));
}

Av<AVFrame> Decoder::decode() {
    Av<AVFrame> frame = own(av_frame_alloc());
    int status = 0;
    while ((status = avcodec_receive_frame(codec_.get(), frame.get())) < 0 && status != AVERROR_EOF) {
        if (status == AVERROR(ENOMEM)) throw std::bad_alloc();
        if (status == AVERROR(EAGAIN))
            feed();
        else
            demuxer_.complaints().add(status);
    }
    if (status < 0 && !decoded_any_) {
        const std::string complaint = demuxer_.complaints().take();
        fail(ErrorCode::BadData, "{} has no frame that can be decoded{}{}", demuxer_.file().name(),
             complaint.empty() ? "" : ": ", complaint);
    }
    decoded_any_ = true;
    report_damage();
    return status < 0 ? nullptr : std::move(frame);
}

void Decoder::feed() {
    Av<AVPacket> packet = demuxer_.read();
    while (packet && (packet->stream_index != stream_->index || packet->size == 0)) packet = demuxer_.read();
    Complaints& complaints = demuxer_.complaints();
    if (packet && (packet->flags & AV_PKT_FLAG_CORRUPT)) complaints.add("a frame is incomplete");
    const int status = avcodec_send_packet(codec_.get(), packet.get());
    if (status < 0 && status != AVERROR_EOF) complaints.add(status);
}

void Decoder::report_damage() {
    const std::string complaint = demuxer_.complaints().take();
    if (complaint.empty() || demuxer_.file().stopped() || std::exchange(warned_, true)) return;
    log(LogLevel::Warning, formatted("{} is damaged or cut off, so frames may be missing or wrong: {}",
                                     demuxer_.file().name(), complaint));
}

bool Decoder::seek_before(Time timestamp) {
    // Indexes hold decoding times, and frames just before a key frame may depend on the one before that.
    constexpr Time margin = std::chrono::seconds(2);
    const int64_t target = to_ticks(timestamp - margin, stream_->time_base);
    const bool has_index = demuxer_.file().size() &&
                           !(demuxer_.container().iformat->flags & AVFMT_TS_DISCONT) &&
                           avformat_index_get_entries_count(stream_) > 0;
    if (!has_index || target <= std::max<int64_t>(stream_->start_time, 0)) return false;
    if (av_seek_frame(&demuxer_.container(), stream_->index, target, AVSEEK_FLAG_BACKWARD) < 0) return false;
    avcodec_flush_buffers(codec_.get());
    return true;
}

}  // namespace clumen::io

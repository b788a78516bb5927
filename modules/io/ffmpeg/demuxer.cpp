#include "modules/io/ffmpeg/demuxer.h"

#include <clumen/base/text.h>

#include "modules/io/path.h"

namespace clumen::io {

Demuxer::Demuxer(InputFile file) : file_(std::move(file)), container_(own(avformat_alloc_context())) {
    bridge_.attach(*container_);
    complaints_.listen_to(*container_);
    // Some types are known only by their extension. The rest of the name could be taken for a pattern.
    const std::string hint = "input." + extension_of(file_.path());
    AVFormatContext* opened = container_.release();  // A failure frees it.
    int status = avformat_open_input(&opened, hint.c_str(), nullptr, nullptr);
    container_.reset(opened);
    if (status >= 0) status = avformat_find_stream_info(opened, nullptr);
    bridge_.rethrow();
    if (status >= 0) return;
    const std::string complaint = complaints_.take();
    if (complaint.empty())
        fail(ErrorCode::BadData,
             "{} is not a whole picture or video of a known type; for headerless frames, give --size and "
             "--format",
             file_.name());
    fail(ErrorCode::BadData, "cannot read {}, which is damaged or not a picture or video: {}", file_.name(),
         complaint);
}

Av<AVPacket> Demuxer::read() {
    Av<AVPacket> packet = own(av_packet_alloc());
    int status = AVERROR(EAGAIN);
    while (status == AVERROR(EAGAIN)) status = av_read_frame(container_.get(), packet.get());
    bridge_.rethrow();
    if (status >= 0) return packet;
    if (status != AVERROR_EOF) complaints_.add(status);
    return nullptr;
}

}  // namespace clumen::io

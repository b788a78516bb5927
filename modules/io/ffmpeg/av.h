// Ownership, errors and time for FFmpeg's C interface.
#pragma once

#include <memory>
#include <mutex>
#include <new>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include "modules/io/reader.h"

namespace clumen::io {

struct AvFree {
    void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
    void operator()(AVFormatContext* container) const;
    void operator()(AVIOContext* io) const;
};

template <typename T>
using Av = std::unique_ptr<T, AvFree>;

/// Takes what an allocating function returned.
template <typename T>
Av<T> own(T* object) {
    if (!object) throw std::bad_alloc();
    return Av<T>(object);
}

/// FFmpeg's return codes say little; the cause is in its log. This keeps the first error that is logged for
/// the contexts that it listens to. The whole log goes to clumen's, at the debug level.
class Complaints {
public:
    Complaints();

    void listen_to(AVCodecContext& codec) { codec.opaque = this; }
    void listen_to(AVFormatContext& container) { container.opaque = this; }

    void add(std::string_view message);
    void add(int status) { add(take(status)); }
    /// The first since the last call, or else the meaning of `status` if that is an error.
    std::string take(int status = 0);

private:
    std::mutex mutex_;
    std::string first_;
};

inline Time to_time(int64_t ticks, AVRational time_base) {
    return Time(av_rescale_q(ticks, time_base, {1, Time::period::den}));
}

inline int64_t to_ticks(Time time, AVRational time_base) {
    return av_rescale_q(time.count(), {1, Time::period::den}, time_base);
}

inline AVRational to_av(Rational ratio) {
    return {ratio.num, ratio.den};
}

/// FFmpeg's way to say "unknown" is a zero.
inline std::optional<Rational> from_av(AVRational ratio) {
    return ratio.num > 0 && ratio.den > 0 ? std::optional(Rational{ratio.num, ratio.den}) : std::nullopt;
}

}  // namespace clumen::io

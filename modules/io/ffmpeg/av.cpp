#include "modules/io/ffmpeg/av.h"

#include <array>
#include <cstdio>
#include <utility>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

namespace clumen::io {
namespace {

/// `source` is any structure that begins with its class.
Complaints* listener_of(void* source) {
    const AVClass* kind = source ? *static_cast<const AVClass**>(source) : nullptr;
    if (kind == avcodec_get_class())
        return static_cast<Complaints*>(static_cast<AVCodecContext*>(source)->opaque);
    if (kind == avformat_get_class())
        return static_cast<Complaints*>(static_cast<AVFormatContext*>(source)->opaque);
    // Such as the check of a picture's size, which works for a decoder.
    if (kind && kind->parent_log_context_offset != 0)
        return listener_of(
            *reinterpret_cast<void**>(static_cast<char*>(source) + kind->parent_log_context_offset));
    return nullptr;
}

void route_message(void* source, int level, const char* pattern, va_list arguments) noexcept try {
    if (level > AV_LOG_INFO) return;
    std::array<char, 512> text{};
    std::vsnprintf(text.data(), text.size(), pattern, arguments);
    std::string_view message = trim(text.data());
    message = message.substr(0, message.find('\n'));
    if (message.ends_with('.')) message.remove_suffix(1);
    log(LogLevel::Debug, formatted("FFmpeg: {}", message));
    if (Complaints* listener = listener_of(source); listener && level <= AV_LOG_ERROR) listener->add(message);
} catch (...) {  // Nothing may unwind into FFmpeg, and the return code still tells of the failure.
}

}  // namespace

void AvFree::operator()(AVFormatContext* container) const {
    if (container->iformat)
        avformat_close_input(&container);
    else
        avformat_free_context(container);
}

void AvFree::operator()(AVIOContext* io) const {
    av_freep(&io->buffer);
    avio_context_free(&io);
}

Complaints::Complaints() {
    static std::once_flag routed;
    std::call_once(routed, av_log_set_callback, route_message);
}

void Complaints::add(std::string_view message) {
    const std::scoped_lock lock(mutex_);
    if (first_.empty()) first_ = message;
}

std::string Complaints::take(int status) {
    const std::scoped_lock lock(mutex_);
    if (!first_.empty() || status >= 0) return std::exchange(first_, {});
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(status, text.data(), text.size());
    return text.data();
}

}  // namespace clumen::io

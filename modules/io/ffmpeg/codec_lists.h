// What an encoder takes, in each version of FFmpeg. A list is null if it takes anything.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
}

namespace clumen::io {

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
template <typename Entry>
const Entry* listed(const AVCodec& codec, AVCodecConfig what) {
    const void* list = nullptr;
    avcodec_get_supported_config(nullptr, &codec, what, 0, &list, nullptr);
    return static_cast<const Entry*>(list);
}

inline const AVPixelFormat* listed_layouts(const AVCodec& codec) {
    return listed<AVPixelFormat>(codec, AV_CODEC_CONFIG_PIX_FORMAT);
}

inline const AVRational* listed_rates(const AVCodec& codec) {
    return listed<AVRational>(codec, AV_CODEC_CONFIG_FRAME_RATE);
}
#else
inline const AVPixelFormat* listed_layouts(const AVCodec& codec) {
    return codec.pix_fmts;
}

inline const AVRational* listed_rates(const AVCodec& codec) {
    return codec.supported_framerates;
}
#endif

}  // namespace clumen::io

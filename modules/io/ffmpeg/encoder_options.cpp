#include "modules/io/ffmpeg/encoder_options.h"

#include <algorithm>

extern "C" {
#include <libavutil/opt.h>
}

#include <clumen/base/text.h>

namespace clumen::io {
namespace {

bool is_video_encoder(const AVCodec* codec) {
    return codec && av_codec_is_encoder(codec) && codec->type == AVMEDIA_TYPE_VIDEO;
}

/// A list of hundreds of names would hide the message.
std::string nearest_or(const std::string& name, const std::vector<std::string>& names,
                       const std::string& advice) {
    const std::string suggestion = suggest(name, names);
    return suggestion.ends_with('?') ? suggestion : advice;
}

CodecOptions visually_lossless(const AVCodec& kind) {
    const std::string_view name = kind.name;
    if (name.starts_with("libx26")) return {{"crf", "16"}};
    if (name == "libvpx") return {{"crf", "6"}, {"b", "200M"}};  // VP8 takes the bit rate as a ceiling.
    if (name == "libvpx-vp9" || name == "libaom-av1") return {{"crf", "12"}, {"b", "0"}, {"cpu-used", "4"}};
    if (name == "libsvtav1") return {{"crf", "14"}};
    if (name == "librav1e") return {{"qp", "40"}};
    if (name == "libtheora") return {{"q", "10"}};
    if (name.starts_with("libwebp")) return {{"quality", "95"}};
    if (name.ends_with("_nvenc")) return {{"cq", "17"}, {"b", "0"}};
    const bool has_quantiser = kind.id == AV_CODEC_ID_MJPEG || name.find("mpeg") != std::string_view::npos ||
                               name.starts_with("wmv") || name.starts_with("h263") || name == "flv";
    return has_quantiser ? CodecOptions{{"q", "2"}} : CodecOptions{};
}

bool sets_quality(const std::pair<std::string, std::string>& option) {
    return std::ranges::count(split("b cq crf global_quality lossless q qp quality", ' '), option.first) > 0;
}

[[noreturn]] void fail_unknown(AVCodecContext& encoder, const std::string& key) {
    std::vector<std::string> names;
    for (void* holder :
         {encoder.codec->priv_class ? encoder.priv_data : nullptr, static_cast<void*>(&encoder)})
        for (const AVOption* option = nullptr; (option = av_opt_next(holder, option));)
            if (option->type != AV_OPT_TYPE_CONST) names.emplace_back(option->name);
    const std::string name = encoder.codec->name;
    fail(ErrorCode::InvalidArgument, "the {} encoder has no option '{}'; {}", name, key,
         nearest_or(key, names, formatted("`ffmpeg -h encoder={}` lists them", name)));
}

int set_option(AVCodecContext& encoder, const std::string& key, const std::string& value) {
    if (key != "q") return av_opt_set(&encoder, key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
    // A fixed quantiser, which the ffmpeg command offers but the library has no option for.
    const auto quantiser = parse_number(value);
    if (!quantiser || *quantiser < 0 || *quantiser > 255) return AVERROR(ERANGE);
    encoder.flags |= AV_CODEC_FLAG_QSCALE;
    encoder.global_quality = static_cast<int>(*quantiser * FF_QP2LAMBDA);
    if (*quantiser < 2) encoder.qmin = 1;
    return 0;
}

}  // namespace

const AVCodec& find_encoder(const std::string& name, AVCodecID usual) {
    const AVCodec* found = avcodec_find_encoder_by_name(name.c_str());
    const AVCodecDescriptor* codec = avcodec_descriptor_get_by_name(name == "h265" ? "hevc" : name.c_str());
    if (!found) found = avcodec_find_encoder(codec ? codec->id : usual);
    const bool is_known = name.empty() || codec || (found && found->name == name);
    if (is_known && is_video_encoder(found)) return *found;
    if (name.empty())
        fail(ErrorCode::Unsupported, "this FFmpeg has no {} encoder; name another with --codec",
             avcodec_get_name(usual));
    std::vector<std::string> names;
    for (void* position = nullptr; const AVCodec* other = av_codec_iterate(&position);)
        if (is_video_encoder(other)) names.insert(names.end(), {other->name, avcodec_get_name(other->id)});
    fail(ErrorCode::InvalidArgument, "there is no video encoder for '{}'; {}", name,
         nearest_or(name, names, "h264, hevc, vp9, av1, ffv1 and prores are common"));
}

void set_encoder_options(AVCodecContext& encoder, const CodecOptions& options) {
    // Older versions of an encoder may lack one of these, and do well enough without.
    if (std::ranges::none_of(options, sets_quality))
        for (const auto& [key, value] : visually_lossless(*encoder.codec)) set_option(encoder, key, value);
    set_option(encoder, "x265-params", "log-level=error");  // It prints past FFmpeg's log.
    for (const auto& [key, value] : options) {
        const int status = set_option(encoder, key, value);
        if (status == AVERROR_OPTION_NOT_FOUND) fail_unknown(encoder, key);
        if (status < 0)
            fail(ErrorCode::InvalidArgument, "'{}' is {} for the {} encoder's option '{}'", value,
                 status == AVERROR(ERANGE) ? "out of range" : "not a value", encoder.codec->name, key);
    }
}

}  // namespace clumen::io

#include <algorithm>

#include <clumen/base/text.h>

#include "modules/io/ffmpeg/pixels.h"

namespace clumen::io {
namespace {

bool has(const AVPixFmtDescriptor& layout, uint64_t flags) {
    return (layout.flags & flags) != 0;
}

bool is_yuv(const AVPixFmtDescriptor& layout) {
    return layout.nb_components >= 3 && !has(layout, AV_PIX_FMT_FLAG_RGB);
}

/// Of the deepest component.
int depth_of(const AVPixFmtDescriptor& layout) {
    return std::ranges::max(layout.comp, {}, &AVComponentDescriptor::depth).depth;
}

PixelFormat holding_yuv(const AVPixFmtDescriptor& layout) {
    std::string name = "i444";
    if (layout.log2_chroma_w > 0) name = layout.log2_chroma_h > 0 ? "i420" : "i422";
    return {depth_of(layout) > 8 ? name + "p10" : name};
}

PixelFormat holding_rgb_or_gray(const AVPixFmtDescriptor& layout) {
    const int depth = depth_of(layout);
    if (has(layout, AV_PIX_FMT_FLAG_FLOAT)) return depth == 32 ? "rgbaf32" : PixelFormat();
    if (has(layout, AV_PIX_FMT_FLAG_ALPHA)) return depth > 8 ? "rgbaf32" : "rgba";
    if (layout.nb_components >= 3) return depth > 8 ? "rgb48" : "rgb";
    return PixelFormat::find(formatted("gray{}", std::max(depth, 8))).value_or("gray16");
}

PixelFormat holding_layout(AVPixelFormat theirs) {
    if (const PixelFormat same = identical_format(theirs)) return same;
    const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(theirs);
    if (!layout || has(*layout, AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_HWACCEL)) return {};
    if (std::string_view(layout->name).starts_with("xyz")) return {};
    return is_yuv(*layout) ? holding_yuv(*layout) : holding_rgb_or_gray(*layout);
}

}  // namespace

PixelFormat identical_format(AVPixelFormat theirs) {
    const char* their_name = av_get_pix_fmt_name(theirs);
    std::string name = their_name ? their_name : "";
    if (name.starts_with("yuvj")) name.erase(3, 1);  // It differs only in range.
    return PixelFormat::find(name).value_or(PixelFormat());
}

PixelFormat holding_format(const AVFrame& frame) {
    if (frame.format != AV_PIX_FMT_PAL8) return holding_layout(static_cast<AVPixelFormat>(frame.format));
    const std::span palette(reinterpret_cast<const uint32_t*>(frame.data[1]), AVPALETTE_COUNT);
    const auto is_opaque = [&](uint8_t index) { return palette[index] >> 24 == 0xff; };
    for (int y = 0; y < frame.height; ++y) {
        const uint8_t* row = frame.data[0] + y * frame.linesize[0];
        if (!std::all_of(row, row + frame.width, is_opaque)) return "rgba";
    }
    return "rgb";
}

std::string loss_in_holding(AVPixelFormat theirs) {
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(theirs);
    std::vector<std::string> losses;
    if (is_yuv(layout) && depth_of(layout) > 10) losses.emplace_back("the bits past 10");
    if (is_yuv(layout) && has(layout, AV_PIX_FMT_FLAG_ALPHA)) losses.emplace_back("alpha");
    return join(losses, " and ");
}

PixelFormat exportable_format(AVPixelFormat theirs) {
    const PixelFormat ours = holding_layout(theirs);
    if (!ours || identical_format(theirs)) return ours;
    const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(theirs);
    const bool same_samples = !is_yuv(layout) && layout.nb_components == ours.components().size() &&
                              layout.comp[0].depth == ours.bits();
    return same_samples ? ours : PixelFormat();
}

}  // namespace clumen::io

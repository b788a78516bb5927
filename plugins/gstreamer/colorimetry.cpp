#include "plugins/gstreamer/colorimetry.h"

#include <algorithm>

#include "modules/control/metadata_keys.h"
#include "plugins/gstreamer/caps.h"

namespace clumen::gst {
namespace {

/// Pairs of equals. Where one of ours has several of theirs, the first is written. Their zero is "unknown".
template <typename Ours, typename Theirs>
struct Equals {
    using Pair = std::pair<Ours, Theirs>;
    std::vector<Pair> pairs;

    Ours ours(Theirs value) const {
        const auto found = std::ranges::find(pairs, value, &Pair::second);
        return found == pairs.end() ? Ours{} : found->first;
    }
    Theirs theirs(Ours value) const {
        const auto found = std::ranges::find(pairs, value, &Pair::first);
        return found == pairs.end() ? Theirs{} : found->second;
    }
};

const Equals<Range, GstVideoColorRange> ranges{
    {{Range::Limited, GST_VIDEO_COLOR_RANGE_16_235}, {Range::Full, GST_VIDEO_COLOR_RANGE_0_255}}};

const Equals<YuvMatrix, GstVideoColorMatrix> matrices{{{YuvMatrix::Bt601, GST_VIDEO_COLOR_MATRIX_BT601},
                                                       {YuvMatrix::Bt601, GST_VIDEO_COLOR_MATRIX_FCC},
                                                       {YuvMatrix::Bt709, GST_VIDEO_COLOR_MATRIX_BT709},
                                                       {YuvMatrix::Bt709, GST_VIDEO_COLOR_MATRIX_SMPTE240M},
                                                       {YuvMatrix::Bt2020, GST_VIDEO_COLOR_MATRIX_BT2020}}};

const Equals<Transfer, GstVideoTransferFunction> transfers{
    {{{Transfer::Linear}, GST_VIDEO_TRANSFER_GAMMA10},
     {{Transfer::Srgb}, GST_VIDEO_TRANSFER_SRGB},
     {{Transfer::Bt709}, GST_VIDEO_TRANSFER_BT709},
     {{Transfer::Bt709}, GST_VIDEO_TRANSFER_BT601},
     {{Transfer::Bt709}, GST_VIDEO_TRANSFER_BT2020_10},
     {{Transfer::Bt709}, GST_VIDEO_TRANSFER_BT2020_12},
     {{Transfer::Power, 1.8}, GST_VIDEO_TRANSFER_GAMMA18},
     {{Transfer::Power, 2.0}, GST_VIDEO_TRANSFER_GAMMA20},
     {{Transfer::Power, 2.2}, GST_VIDEO_TRANSFER_GAMMA22},
     {{Transfer::Power, 2.8}, GST_VIDEO_TRANSFER_GAMMA28},
     {{Transfer::Pq}, GST_VIDEO_TRANSFER_SMPTE2084},
     {{Transfer::Hlg}, GST_VIDEO_TRANSFER_ARIB_STD_B67}}};

const Equals<Primaries, GstVideoColorPrimaries> primaries{
    {{Primaries::Bt709, GST_VIDEO_COLOR_PRIMARIES_BT709},
     {Primaries::Bt601_625, GST_VIDEO_COLOR_PRIMARIES_BT470BG},
     {Primaries::Bt601_525, GST_VIDEO_COLOR_PRIMARIES_SMPTE170M},
     {Primaries::Bt601_525, GST_VIDEO_COLOR_PRIMARIES_SMPTE240M},
     {Primaries::Bt2020, GST_VIDEO_COLOR_PRIMARIES_BT2020},
     {Primaries::DisplayP3, GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432}}};

const Equals<ChromaSiting, GstVideoChromaSite> sitings{
    {{ChromaSiting::Center, GST_VIDEO_CHROMA_SITE_JPEG},
     {ChromaSiting::Left, GST_VIDEO_CHROMA_SITE_MPEG2},
     {ChromaSiting::Top, GST_VIDEO_CHROMA_SITE_V_COSITED},
     {ChromaSiting::TopLeft, GST_VIDEO_CHROMA_SITE_COSITED}}};

const char* colorimetry_text(const GstStructure* fields, const FrameFormat& shape) {
    if (const char* text = gst_structure_get_string(fields, "colorimetry")) return text;
    if (shape.pixels.model() != ColorModel::Yuv) return nullptr;
    return shape.height > 576 ? GST_VIDEO_COLORIMETRY_BT709 : GST_VIDEO_COLORIMETRY_BT601;
}

GstVideoColorimetry parse(const char* text) {
    GstVideoColorimetry parsed{};
    if (text) gst_video_colorimetry_from_string(&parsed, text);
    return parsed;
}

}  // namespace

Colorimetry parse_colorimetry(const char* text) {
    const GstVideoColorimetry tags = parse(text);
    return {primaries.ours(tags.primaries), transfers.ours(tags.transfer), matrices.ours(tags.matrix),
            ranges.ours(tags.range)};
}

ChromaSiting parse_chroma_site(const char* text) {
    return text ? sitings.ours(gst_video_chroma_site_from_string(text)) : ChromaSiting::Unspecified;
}

Colorimetry read_color(const GstStructure* fields, const FrameFormat& shape) {
    Colorimetry color = parse_colorimetry(colorimetry_text(fields, shape));
    color.siting = parse_chroma_site(gst_structure_get_string(fields, "chroma-site"));
    return color;
}

Metadata read_light_levels(const GstCaps* caps) {
    Metadata levels;
    GstVideoContentLightLevel content{};
    if (gst_video_content_light_level_from_caps(&content, caps) && content.max_content_light_level > 0)
        levels[keys::content_peak] = {1.0 * content.max_content_light_level};
    GstVideoMasteringDisplayInfo display{};
    if (gst_video_mastering_display_info_from_caps(&display, caps))
        levels[keys::mastering_peak] = {display.max_display_mastering_luminance / 10000.0};
    return levels;
}

void write_color(GstStructure* fields, const FrameFormat& shape, const GstCaps* origin) {
    const ColorModel model = shape.pixels.model();
    if (model == ColorModel::Mosaic) return;
    const Colorimetry& color = shape.color;
    GstVideoColorimetry tags{
        ranges.theirs(color.range),
        model == ColorModel::Rgb ? GST_VIDEO_COLOR_MATRIX_RGB : matrices.theirs(color.matrix),
        transfers.theirs(color.transfer), primaries.theirs(color.primaries)};
    if (origin) {
        const FrameFormat before = VideoCaps(origin).format.with_defaults();
        const GstVideoColorimetry had = parse(colorimetry_text(gst_caps_get_structure(origin, 0), before));
        if (had.transfer && before.color.transfer == color.transfer) tags.transfer = had.transfer;
        if (had.primaries && before.color.primaries == color.primaries) tags.primaries = had.primaries;
    }
    set_field_strings(fields, "colorimetry", {take_text(gst_video_colorimetry_to_string(&tags))});
    if (shape.pixels.chroma_subsampling() != Subsampling{})
        set_field_strings(fields, "chroma-site",
                          {take_text(gst_video_chroma_site_to_string(sitings.theirs(color.siting)))});
}

}  // namespace clumen::gst

#include "modules/io/ffmpeg/tags.h"

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

extern "C" {
#include <libavutil/mastering_display_metadata.h>
}

#include "modules/control/metadata_keys.h"

namespace clumen::io {
namespace {

/// Where several of FFmpeg's names mean the same to clumen, the first is written.
template <typename Ours, typename Theirs, size_t N>
struct Dictionary {
    Theirs unspecified;
    std::array<std::pair<Ours, Theirs>, N> pairs;

    Ours ours(Theirs tag) const {
        for (const auto& pair : pairs)
            if (pair.second == tag) return pair.first;
        return {};
    }

    Theirs theirs(Ours tag) const {
        for (const auto& pair : pairs)
            if (pair.first == tag) return pair.second;
        return unspecified;
    }
};

constexpr Dictionary<Primaries, AVColorPrimaries, 6> primaries{
    AVCOL_PRI_UNSPECIFIED,
    {{{Primaries::Bt709, AVCOL_PRI_BT709},
      {Primaries::Bt601_625, AVCOL_PRI_BT470BG},
      {Primaries::Bt601_525, AVCOL_PRI_SMPTE170M},
      {Primaries::Bt601_525, AVCOL_PRI_SMPTE240M},
      {Primaries::Bt2020, AVCOL_PRI_BT2020},
      {Primaries::DisplayP3, AVCOL_PRI_SMPTE432}}}};

constexpr Dictionary<Transfer, AVColorTransferCharacteristic, 10> transfers{
    AVCOL_TRC_UNSPECIFIED,
    {{{{Transfer::Linear}, AVCOL_TRC_LINEAR},
      {{Transfer::Srgb}, AVCOL_TRC_IEC61966_2_1},
      {{Transfer::Bt709}, AVCOL_TRC_BT709},
      {{Transfer::Bt709}, AVCOL_TRC_SMPTE170M},
      {{Transfer::Bt709}, AVCOL_TRC_BT2020_10},
      {{Transfer::Bt709}, AVCOL_TRC_BT2020_12},
      {{Transfer::Power, 2.2}, AVCOL_TRC_GAMMA22},
      {{Transfer::Power, 2.8}, AVCOL_TRC_GAMMA28},
      {{Transfer::Pq}, AVCOL_TRC_SMPTE2084},
      {{Transfer::Hlg}, AVCOL_TRC_ARIB_STD_B67}}}};

constexpr Dictionary<YuvMatrix, AVColorSpace, 4> matrices{AVCOL_SPC_UNSPECIFIED,
                                                          {{{YuvMatrix::Bt601, AVCOL_SPC_SMPTE170M},
                                                            {YuvMatrix::Bt601, AVCOL_SPC_BT470BG},
                                                            {YuvMatrix::Bt709, AVCOL_SPC_BT709},
                                                            {YuvMatrix::Bt2020, AVCOL_SPC_BT2020_NCL}}}};

constexpr Dictionary<Range, AVColorRange, 2> ranges{
    AVCOL_RANGE_UNSPECIFIED, {{{Range::Limited, AVCOL_RANGE_MPEG}, {Range::Full, AVCOL_RANGE_JPEG}}}};

constexpr Dictionary<ChromaSiting, AVChromaLocation, 4> sitings{
    AVCHROMA_LOC_UNSPECIFIED,
    {{{ChromaSiting::Center, AVCHROMA_LOC_CENTER},
      {ChromaSiting::Left, AVCHROMA_LOC_LEFT},
      {ChromaSiting::Top, AVCHROMA_LOC_TOP},
      {ChromaSiting::TopLeft, AVCHROMA_LOC_TOPLEFT}}}};

using DisplayMatrix = std::array<int32_t, 9>;

/// What the frame says, or else its container.
template <typename Data>
std::optional<Data> side_data_of(const AVFrame& frame, AVFrameSideDataType in_frame, const AVStream& stream,
                                 AVPacketSideDataType in_stream) {
    const auto copy = [](const auto& side) -> std::optional<Data> {
        Data data{};
        if (side.size < sizeof data) return std::nullopt;
        std::memcpy(&data, side.data, sizeof data);
        return data;
    };
    if (const AVFrameSideData* data = av_frame_get_side_data(&frame, in_frame)) return copy(*data);
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 0)
    const std::span side_data(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    const std::span side_data(stream.side_data, stream.nb_side_data);
#endif
    for (const AVPacketSideData& data : side_data)
        if (data.type == in_stream) return copy(data);
    return std::nullopt;
}

}  // namespace

Colorimetry color_of(const AVFrame& frame) {
    return {primaries.ours(frame.color_primaries), transfers.ours(frame.color_trc),
            matrices.ours(frame.colorspace), ranges.ours(frame.color_range),
            sitings.ours(frame.chroma_location)};
}

void set_color(AVCodecContext& encoder, const FrameFormat& shape) {
    const Colorimetry& color = shape.color;
    encoder.color_primaries = primaries.theirs(color.primaries);
    encoder.color_trc = transfers.theirs(color.transfer);
    encoder.color_range = ranges.theirs(color.range);
    if (shape.pixels.model() == ColorModel::Rgb) encoder.colorspace = AVCOL_SPC_RGB;
    if (shape.pixels.model() != ColorModel::Yuv) return;
    encoder.colorspace = matrices.theirs(color.matrix);
    encoder.chroma_sample_location = sitings.theirs(color.siting);
    // BT.601's matrix and curve have other names in other systems; the primaries say which to use.
    if (color.primaries == Primaries::Bt601_625 && color.matrix == YuvMatrix::Bt601)
        encoder.colorspace = AVCOL_SPC_BT470BG;
    if (color.primaries == Primaries::Bt601_525 && color.transfer.curve == Transfer::Bt709)
        encoder.color_trc = AVCOL_TRC_SMPTE170M;
}

Orientation orientation_of(const AVFrame& frame, const AVStream& stream) {
    const auto matrix =
        side_data_of<DisplayMatrix>(frame, AV_FRAME_DATA_DISPLAYMATRIX, stream, AV_PKT_DATA_DISPLAYMATRIX);
    if (!matrix) return {};
    const DisplayMatrix& m = *matrix;
    // The first row is where the x axis goes. With y downwards, a positive angle is clockwise.
    const bool mirror = int64_t{m[0]} * m[4] < int64_t{m[1]} * m[3];
    const double sign = mirror ? -1 : 1;
    const long turns = std::lround(std::atan2(sign * m[1], sign * m[0]) * 2 / std::numbers::pi);
    return {static_cast<int>(turns & 3), mirror};
}

void note_light_levels(const AVFrame& frame, const AVStream& stream, Metadata& levels) {
    const auto content = side_data_of<AVContentLightMetadata>(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                                                              stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
    if (content && content->MaxCLL > 0) levels[keys::content_peak] = {1.0 * content->MaxCLL};
    const auto display = side_data_of<AVMasteringDisplayMetadata>(
        frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA);
    if (display && display->has_luminance && display->max_luminance.den > 0)
        levels[keys::mastering_peak] = {av_q2d(display->max_luminance)};
}

}  // namespace clumen::io

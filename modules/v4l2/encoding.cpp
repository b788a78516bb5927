#include "modules/v4l2/encoding.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include <linux/media-bus-format.h>

#include <clumen/base/text.h>

namespace clumen::v4l2 {
namespace {

/// The arrays go by `BayerOrder`.
struct BayerDepth {
    int bits;
    std::array<uint32_t, 4> bus_codes;
    std::array<uint32_t, 4> plain;
    std::array<uint32_t, 4> packed{};
};

#define ORDERS(prefix, suffix) \
    { prefix##RGGB##suffix, prefix##GRBG##suffix, prefix##GBRG##suffix, prefix##BGGR##suffix }
constexpr std::array<BayerDepth, 5> bayer_depths{{
    {8, ORDERS(MEDIA_BUS_FMT_S, 8_1X8), ORDERS(V4L2_PIX_FMT_S, 8)},
    {10, ORDERS(MEDIA_BUS_FMT_S, 10_1X10), ORDERS(V4L2_PIX_FMT_S, 10), ORDERS(V4L2_PIX_FMT_S, 10P)},
    {12, ORDERS(MEDIA_BUS_FMT_S, 12_1X12), ORDERS(V4L2_PIX_FMT_S, 12), ORDERS(V4L2_PIX_FMT_S, 12P)},
    {14, ORDERS(MEDIA_BUS_FMT_S, 14_1X14), ORDERS(V4L2_PIX_FMT_S, 14), ORDERS(V4L2_PIX_FMT_S, 14P)},
    {16, ORDERS(MEDIA_BUS_FMT_S, 16_1X16), ORDERS(V4L2_PIX_FMT_S, 16)},
}};
#undef ORDERS

std::vector<Encoding> list_encodings() {
    std::vector<Encoding> all{
        {V4L2_PIX_FMT_MJPEG, "mjpeg"},           {V4L2_PIX_FMT_JPEG, "mjpeg"},
        {V4L2_PIX_FMT_NV12M, "nv12m", "nv12"},   {V4L2_PIX_FMT_NV21M, "nv21m", "nv21"},
        {V4L2_PIX_FMT_NV16M, "nv16m", "nv16"},   {V4L2_PIX_FMT_YUV420M, "i420m", "i420"},
        {V4L2_PIX_FMT_YUV422M, "i422m", "i422"}, {V4L2_PIX_FMT_YUV444M, "i444m", "i444"}};
    const auto add = [&](uint32_t fourcc, PixelFormat pixels, uint32_t bus_code = 0) {
        if (fourcc) all.push_back({fourcc, std::string(pixels.name()), pixels, bus_code});
    };
    add(V4L2_PIX_FMT_YUYV, "yuy2");
    add(V4L2_PIX_FMT_UYVY, "uyvy");
    add(V4L2_PIX_FMT_NV12, "nv12");
    add(V4L2_PIX_FMT_NV21, "nv21");
    add(V4L2_PIX_FMT_NV16, "nv16");
    add(V4L2_PIX_FMT_YUV420, "i420");
    add(V4L2_PIX_FMT_YUV422P, "i422");
    add(v4l2_fourcc('P', '0', '1', '0'), "p010");
    add(V4L2_PIX_FMT_RGB24, "rgb");
    add(V4L2_PIX_FMT_BGR24, "bgr");
    add(V4L2_PIX_FMT_RGBA32, "rgba");
    add(V4L2_PIX_FMT_ABGR32, "bgra");
    add(V4L2_PIX_FMT_GREY, "gray8", MEDIA_BUS_FMT_Y8_1X8);
    add(V4L2_PIX_FMT_Y10, "gray10", MEDIA_BUS_FMT_Y10_1X10);
    add(V4L2_PIX_FMT_Y12, "gray12", MEDIA_BUS_FMT_Y12_1X12);
    add(V4L2_PIX_FMT_Y16, "gray16");
    for (const BayerDepth& depth : bayer_depths)
        for (int index = 0; index < 4; ++index) {
            const auto order = static_cast<BayerOrder>(index);
            add(depth.plain[index], PixelFormat::bayer(order, depth.bits), depth.bus_codes[index]);
            if (depth.packed[index])
                add(depth.packed[index], PixelFormat::bayer(order, depth.bits, true), depth.bus_codes[index]);
        }
    return all;
}

const Encoding* bayer_encoding_for(uint32_t code) {
    const auto found = std::ranges::find(encodings(), code, &Encoding::bus_code);
    return found != encodings().end() && found->is_bayer() ? &*found : nullptr;
}

/// Unspecified where clumen has no name for it.
template <typename Ours>
Ours translate(uint32_t theirs, const std::map<uint32_t, Ours>& dictionary) {
    const auto found = dictionary.find(theirs);
    return found == dictionary.end() ? Ours{} : found->second;
}

}  // namespace

const std::vector<Encoding>& encodings() {
    static const std::vector<Encoding> all = list_encodings();
    return all;
}

const Encoding* find_encoding(uint32_t fourcc) {
    const auto found = std::ranges::find(encodings(), fourcc, &Encoding::fourcc);
    return found == encodings().end() ? nullptr : &*found;
}

std::string fourcc_name(uint32_t fourcc) {
    std::string name;
    for (; fourcc; fourcc >>= 8) name += static_cast<char>(fourcc & 0x7f);
    return std::string(trim(name));
}

bool is_bayer_bus_code(uint32_t code) {
    return bayer_encoding_for(code) != nullptr;
}

std::string bus_code_name(uint32_t code) {
    if (const Encoding* bayer = bayer_encoding_for(code)) {
        constexpr std::array orders{"RGGB", "GRBG", "GBRG", "BGGR"};
        return formatted("S{0}{1}_1X{1}", orders[static_cast<size_t>(bayer->pixels.bayer_order())],
                         bayer->pixels.bits());
    }
#define NAMED(name) \
    { MEDIA_BUS_FMT_##name, #name }
    const auto name = translate<std::string_view>(
        code, {NAMED(Y8_1X8), NAMED(Y10_1X10), NAMED(Y12_1X12), NAMED(UYVY8_2X8), NAMED(YUYV8_2X8),
               NAMED(VYUY8_2X8), NAMED(YVYU8_2X8), NAMED(UYVY8_1X16), NAMED(YUYV8_1X16), NAMED(VYUY8_1X16),
               NAMED(YVYU8_1X16), NAMED(YUYV8_1_5X8), NAMED(YUV8_1X24), NAMED(RGB888_1X24),
               NAMED(BGR888_1X24), NAMED(JPEG_1X8), NAMED(FIXED)});
#undef NAMED
    return name.empty() ? formatted("{:#x}", code) : std::string(name);
}

Colorimetry color_of(const v4l2_pix_format_mplane& shape, const Encoding& encoding) {
    const uint32_t space = shape.colorspace;
    // Many drivers call their raw data sRGB, and it never is.
    if (encoding.is_jpeg() || encoding.is_bayer() || space == V4L2_COLORSPACE_DEFAULT) return {};
    const ColorModel model = encoding.pixels.model();
    const uint32_t curve = shape.xfer_func ? shape.xfer_func : uint32_t{V4L2_MAP_XFER_FUNC_DEFAULT(space)};
    const uint32_t matrix = shape.ycbcr_enc ? shape.ycbcr_enc : uint32_t{V4L2_MAP_YCBCR_ENC_DEFAULT(space)};
    const uint32_t range =
        shape.quantization ? shape.quantization
                           : uint32_t{V4L2_MAP_QUANTIZATION_DEFAULT(model != ColorModel::Yuv, space, matrix)};

    Colorimetry color;
    color.primaries = translate<Primaries>(space, {{V4L2_COLORSPACE_SRGB, Primaries::Bt709},
                                                   {V4L2_COLORSPACE_JPEG, Primaries::Bt709},
                                                   {V4L2_COLORSPACE_REC709, Primaries::Bt709},
                                                   {V4L2_COLORSPACE_SMPTE170M, Primaries::Bt601_525},
                                                   {V4L2_COLORSPACE_SMPTE240M, Primaries::Bt601_525},
                                                   {V4L2_COLORSPACE_470_SYSTEM_BG, Primaries::Bt601_625},
                                                   {V4L2_COLORSPACE_BT2020, Primaries::Bt2020}});
    color.transfer = translate<Transfer>(curve, {{V4L2_XFER_FUNC_709, {Transfer::Bt709}},
                                                 {V4L2_XFER_FUNC_SRGB, {Transfer::Srgb}},
                                                 {V4L2_XFER_FUNC_NONE, {Transfer::Linear}},
                                                 {V4L2_XFER_FUNC_OPRGB, {Transfer::Power, 563.0 / 256}},
                                                 {V4L2_XFER_FUNC_DCI_P3, {Transfer::Power, 2.6}},
                                                 {V4L2_XFER_FUNC_SMPTE2084, {Transfer::Pq}}});
    color.range = range == V4L2_QUANTIZATION_FULL_RANGE ? Range::Full : Range::Limited;
    if (model == ColorModel::Yuv)
        color.matrix = translate<YuvMatrix>(matrix, {{V4L2_YCBCR_ENC_601, YuvMatrix::Bt601},
                                                     {V4L2_YCBCR_ENC_XV601, YuvMatrix::Bt601},
                                                     {V4L2_YCBCR_ENC_709, YuvMatrix::Bt709},
                                                     {V4L2_YCBCR_ENC_XV709, YuvMatrix::Bt709},
                                                     {V4L2_YCBCR_ENC_BT2020, YuvMatrix::Bt2020}});
    return color;
}

}  // namespace clumen::v4l2

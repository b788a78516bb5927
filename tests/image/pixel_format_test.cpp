#include <clumen/base/text.h>

#include "tests/support/fixtures.h"
#include "tests/support/frames.h"

namespace clumen::test {
namespace {

TEST(PixelFormat, AgreesWithTheReferenceOnEveryLayout) {
    // 22 named formats, and four orders at five depths, three of them packed too.
    ASSERT_EQ(PixelFormat::all().size(), 22 + 4 * 8);
    for (const PixelFormat pixels : PixelFormat::all()) {
        SCOPED_TRACE(pixels.name());
        const ref::Layout layout = ref::Layout::of(pixels);
        EXPECT_EQ(PixelFormat(pixels.name()), pixels);
        EXPECT_EQ(pixels.model(), layout.model);
        EXPECT_EQ(pixels.bits(), layout.bits);
        EXPECT_EQ(pixels.has_alpha(), layout.channels().ends_with('A'));
        ASSERT_EQ(pixels.plane_count(), layout.planes.size());
        for (int plane = 0; plane < pixels.plane_count(); ++plane) {
            for (const int size : {2, 3, 4, 5, 1081, 16384}) {
                EXPECT_EQ(pixels.row_bytes(plane, size), layout.row_bytes(plane, size)) << size;
                EXPECT_EQ(pixels.rows(plane, size), layout.rows(plane, size)) << size;
            }
        }
    }
}

TEST(PixelFormat, TakesOtherProjectsSpellingsInAnyCase) {
    const std::vector<std::pair<const char*, const char*>> spellings{{"NV12", "nv12"},
                                                                     {"yuv420p", "i420"},
                                                                     {"YU12", "i420"},
                                                                     {"yuv422p10le", "i422p10"},
                                                                     {"YUYV", "yuy2"},
                                                                     {"uyvy422", "uyvy"},
                                                                     {"p010le", "p010"},
                                                                     {"GREY", "gray8"},
                                                                     {"gray16le", "gray16"},
                                                                     {"Y10", "gray10"},
                                                                     {"rgb24", "rgb"},
                                                                     {"rgb48le", "rgb48"},
                                                                     {"RGB888", "bgr"},
                                                                     {"SRGGB10_CSI2P", "rggb10p"},
                                                                     {"SBGGR12", "bggr12"},
                                                                     {"V4L2_PIX_FMT_SGRBG10P", "grbg10p"},
                                                                     {"BA81", "bggr8"},
                                                                     {"BA10", "grbg10"},
                                                                     {"bayer_gbrg16le", "gbrg16"}};
    for (const auto& [spelling, name] : spellings) EXPECT_EQ(PixelFormat(spelling).name(), name) << spelling;
}

TEST(PixelFormat, BayerOrdersSayWhereRedIs) {
    for (int site = 0; site < 4; ++site) {
        const PixelFormat pixels = PixelFormat::bayer(static_cast<BayerOrder>(site), 12, /*packed=*/true);
        EXPECT_EQ(pixels.name().find('r'), site);
        EXPECT_EQ(pixels.name().substr(4), "12p");
        EXPECT_EQ(static_cast<int>(pixels.bayer_order()), site);
    }
}

TEST(PixelFormat, AnUnknownNameGetsASuggestion) {
    EXPECT_TRUE(fails([] { PixelFormat("yuyv2").name(); }, {"'yuyv2'", "did you mean 'yuy2'?"}));
    for (const char* name : {"", "rggb8p", "rggb11", "nv12 nv21"})
        EXPECT_FALSE(PixelFormat::find(name)) << name;
}

TEST(Colorimetry, ParsesWhatUsersType) {
    EXPECT_EQ(parse_yuv_matrix("BT709"), YuvMatrix::Bt709);
    EXPECT_EQ(parse_yuv_matrix("smpte170m"), YuvMatrix::Bt601);
    EXPECT_EQ(parse_yuv_matrix("2020"), YuvMatrix::Bt2020);
    EXPECT_EQ(parse_range("tv"), Range::Limited);
    EXPECT_EQ(parse_range("full"), Range::Full);
    EXPECT_EQ(parse_transfer("709"), Transfer{Transfer::Bt709});
    EXPECT_EQ(parse_transfer("1"), Transfer{Transfer::Linear});
    EXPECT_EQ(parse_transfer("2.2"), (Transfer{Transfer::Power, 2.2}));
    EXPECT_TRUE(fails([] { parse_range("limted"); }, {"did you mean 'limited'?"}));
    EXPECT_TRUE(fails([] { parse_yuv_matrix("unspecified"); }, {"bt601, bt709, bt2020"}));
    EXPECT_TRUE(fails([] { parse_transfer("0"); }, {"0.1 to 10"}));
}

TEST(FrameFormat, UntaggedInputTakesTheDocumentedDefaults) {
    for (const PixelFormat pixels : PixelFormat::all()) {
        for (const int height : {576, 577}) {
            const FrameFormat frame{pixels, 2, height};
            EXPECT_EQ(frame.with_defaults().color, ref::decode(poisoned_frame(frame)).color)
                << to_string(frame);
        }
    }
}

TEST(FrameFormat, DefaultsLeaveTagsAlone) {
    const Colorimetry tags{
        Primaries::DisplayP3, {Transfer::Hlg}, YuvMatrix::Bt601, Range::Full, ChromaSiting::Left};
    EXPECT_EQ((FrameFormat{"nv12", 1920, 1080, tags}.with_defaults().color), tags);
}

TEST(FrameFormat, RefusesSizesPastTheLimits) {
    EXPECT_NO_THROW((FrameFormat{"nv12", 2, 16384}.validate()));
    for (const auto& size : {std::pair{1, 2}, {2, 0}, {-4, 4}, {16385, 2}, {2, 16385}}) {
        const FrameFormat frame{"nv12", size.first, size.second};
        EXPECT_TRUE(fails([&] { frame.validate(); },
                          {formatted("{}x{}", frame.width, frame.height), "2x2 to 16384x16384"}));
    }
    EXPECT_TRUE(fails([] { FrameFormat{{}, 4, 4}.validate(); }, {"no pixel format"}));
}

}  // namespace
}  // namespace clumen::test

// Formats, colorimetry and negotiation.
#include "plugins/gstreamer/caps.h"

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using Caps = Elements;
using Negotiation = Elements;

gst::VideoCaps parsed(const std::string& text) {
    return gst::VideoCaps(Owned<GstCaps>(gst_caps_from_string(text.c_str())).get());
}

TEST_F(Caps, EveryFormatLiesInMemoryAsGStreamerSays) {
    int checked = 0;
    for (const gst::Spelling& spelling : gst::spellings()) {
        if (spelling.is_bayer()) continue;
        SCOPED_TRACE(spelling.name);
        const GstVideoFormatInfo& theirs =
            *gst_video_format_get_info(gst_video_format_from_string(spelling.name.c_str()));
        const PixelFormat ours = spelling.pixels;
        const int bytes = (ours.bits() + 7) / 8;
        ASSERT_EQ(theirs.n_components + spelling.ignores_alpha, ours.components().size());
        for (guint c = 0; c < theirs.n_components; ++c) {
            const Component& component = ours.components()[c];
            EXPECT_EQ(theirs.plane[c],
                      spelling.swaps_chroma && c > 0 ? 3 - component.plane : component.plane);
            // GStreamer 1.22.0 puts the V of P010 one byte after its U.
            EXPECT_EQ(GST_ROUND_UP_N(theirs.poffset[c], guint(bytes)), component.offset * bytes);
            EXPECT_EQ(theirs.pixel_stride[c], component.step * bytes);
            EXPECT_EQ(theirs.depth[c], ours.bits());
            EXPECT_EQ(theirs.shift[c], ours.bit_shift());
            EXPECT_EQ((Subsampling{int(theirs.w_sub[c]), int(theirs.h_sub[c])}), ours.subsampling(c));
        }
        ++checked;
    }
    EXPECT_GE(checked, 21);
}

TEST_F(Caps, FormatsAndTheirColourSurviveTheRoundTrip) {
    const Colorimetry color{
        Primaries::Bt2020, {Transfer::Hlg}, YuvMatrix::Bt2020, Range::Full, ChromaSiting::TopLeft};
    const FrameFormat yuv{"p010", 6, 4, color, {4, 3}};
    EXPECT_EQ(gst::VideoCaps(gst::to_caps(yuv).get()).format, yuv);
    for (const PixelFormat pixels : PixelFormat::all())
        if (pixels.model() == ColorModel::Mosaic) {
            EXPECT_EQ(gst::VideoCaps(gst::to_caps({pixels, 8, 4}).get()).format.pixels, pixels);
        }
    EXPECT_EQ(parsed(raw_caps("grbg", 8, 4)).format.pixels, PixelFormat("grbg8"));
    EXPECT_EQ(parsed(raw_caps("rggb10le", 8, 4)).format.pixels, PixelFormat("rggb10"));
    EXPECT_EQ(parsed(raw_caps("NV12", 8, 576)).format.color.matrix, YuvMatrix::Bt601);
    EXPECT_EQ(parsed(raw_caps("NV12", 8, 578)).format.color.matrix, YuvMatrix::Bt709);
    EXPECT_TRUE(fails([] { parsed(raw_caps("v210", 8, 4)); }, {"v210"}, ErrorCode::Unsupported));
    EXPECT_TRUE(fails([] { gst::to_caps({"rgb48", 8, 4}); }, {"rgb48"}, ErrorCode::Unsupported));
}

TEST_F(Caps, ABlackLevelMayBeAnyKindOfNumber) {
    const auto black = [](const std::string& text) {
        return parsed(raw_caps("rggb10le", 8, 4, ",black-level=" + text)).format.sensor.black_level;
    };
    for (const char* text : {"64", "64.0", "(uint)64", "(float)64"})
        EXPECT_THAT(black(text), testing::Optional(ElementsAre(64, 64, 64, 64))) << text;
    EXPECT_TRUE(fails([&] { black("dark"); }, {"black-level"}, ErrorCode::Unsupported));
}

TEST_F(Negotiation, KeepsTheInputsFormatAndTagsWhereDownstreamAllows) {
    Rig rig("clumenfilter",
            raw_caps("NV12", 16, 8, ",colorimetry=bt601,chroma-site=mpeg2,pixel-aspect-ratio=4/3"),
            "video/x-raw,format={RGBA,I420,NV12}");
    EXPECT_EQ(rig.field("format"), "NV12");
    EXPECT_EQ(rig.field("colorimetry"), "bt601");
    EXPECT_EQ(rig.field("chroma-site"), "mpeg2");
    EXPECT_EQ(rig.field("pixel-aspect-ratio"), "4/3");
    EXPECT_EQ(rig.field("framerate"), "25/1");
    EXPECT_EQ(Rig("clumenfilter", raw_caps("NV12", 16, 8), "video/x-raw,format={GRAY8,RGBA}").field("format"),
              "RGBA");
}

TEST_F(Negotiation, ConvertsFromEachMatrixAndRangeAndToWhatDownstreamAsks) {
    const std::vector<std::pair<std::string, Colorimetry>> tags{
        {"bt601", {Primaries::Bt601_525, {}, YuvMatrix::Bt601, Range::Limited}},
        {"bt709", {Primaries::Bt709, {}, YuvMatrix::Bt709, Range::Limited}},
        {"bt2020", {Primaries::Bt2020, {}, YuvMatrix::Bt2020, Range::Limited}},
        {"1:3:5:1", {Primaries::Bt709, {}, YuvMatrix::Bt709, Range::Full}}};
    for (const auto& [tag, color] : tags) {
        const Frame input = random_frame({"nv12", 16, 8, color});
        Rig rig("clumenfilter", raw_caps("NV12", 16, 8, ",colorimetry=" + tag), "video/x-raw,format=RGBA");
        rig.push(input);
        EXPECT_LE(ref::difference(rig.pull("rgba"), ref::encode(ref::decode(input), {"rgba"})).worst, 1)
            << tag;
    }
    const Frame input = random_frame({"nv12", 16, 8, tags[1].second});
    Rig rig("clumenfilter", raw_caps("NV12", 16, 8, ",colorimetry=bt709"),
            "video/x-raw,colorimetry={bt2020,1:3:5:1}");
    rig.push(input);
    EXPECT_EQ(rig.field("colorimetry"), "1:3:5:1");
    EXPECT_LE(ref::difference(rig.pull("nv12"),
                              ref::encode(ref::decode(input), {.pixels = "nv12", .color = tags[3].second}))
                  .worst,
              1);
}

TEST_F(Negotiation, ScaleWithNoSizeFollowsDownstream) {
    const auto size = [](const std::string& wanted) {
        const Rig rig("clumenscale", raw_caps("GRAY8", 64, 48), "video/x-raw" + wanted);
        return rig.field("width") + 'x' + rig.field("height");
    };
    EXPECT_EQ(size(",width=20,height=30"), "20x30");
    EXPECT_EQ(size(",width=32"), "32x24");
    EXPECT_EQ(size(",height=12"), "16x12");
    EXPECT_EQ(size(",width=[2,40],height=[2,40]"), "40x30");
    EXPECT_EQ(size(",height=24,pixel-aspect-ratio=2/1"), "16x24");
    EXPECT_EQ(size(",width=[2,400]"), "64x48");

    const Frame input = random_frame({"gray8", 64, 48});
    Rig rig("clumenfilter pipeline=scale", raw_caps("GRAY8", 64, 48), "video/x-raw,width=32");
    rig.push(input);
    EXPECT_TRUE(same_pixels(rig.pull("gray8"), expected("scale width=32", input)));
    EXPECT_THAT(rig.texts(GST_MESSAGE_WARNING), IsEmpty());
}

TEST_F(Negotiation, AsksUpstreamForTheSizeThatAChainKeepsButNotForOneThatItSets) {
    const std::string source = "videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8 ! ";
    Bin keeps(source + "clumentotal name=it ! video/x-raw,width=48,height=32 ! fakesink");
    EXPECT_EQ(keeps.play(), "");
    EXPECT_EQ(keeps.field("width", "sink"), "48");
    Bin sets(source + "clumencrop name=it x=10 width=48 ! video/x-raw,width=48 ! fakesink");
    EXPECT_EQ(sets.play(), "");
    EXPECT_EQ(sets.field("width", "sink"), "320");
}

TEST_F(Negotiation, SensorHandlersAskForBayerData) {
    for (const std::string name : {"clumenisp", "clumendemosaic", "clumenscale"}) {
        const Rig rig(name, "");
        const Owned<GstCaps> caps(gst_pad_peer_query_caps(rig.harness->srcpad, nullptr));
        EXPECT_STREQ(gst_structure_get_name(gst_caps_get_structure(caps.get(), 0)),
                     name == "clumenscale" ? "video/x-raw" : "video/x-bayer")
            << name;
    }
}

TEST_F(Negotiation, PutsItsOwnWarningsAndTheLibrarysOnTheBus) {
    Rig rig("clumenisp", raw_caps("GRAY8", 16, 8, ",interlace-mode=interleaved"));
    EXPECT_THAT(rig.texts(GST_MESSAGE_WARNING),
                ElementsAre(HasSubstr("interlaced"), HasSubstr("already developed")));
}

TEST_F(Negotiation, SaysWhyItFails) {
    const auto error = [](const std::string& description, const std::string& output) {
        Rig rig(description, Rig::gray_caps(), output);
        EXPECT_EQ(rig.push(flat_frame({"gray8", 16, 8}, {0})), GST_FLOW_NOT_NEGOTIATED);
        return rig.texts(GST_MESSAGE_ERROR).at(0);
    };
    EXPECT_THAT(error("clumenflip", "video/x-raw,width=8,height=8"), HasSubstr("end it with 'scale'"));
    EXPECT_THAT(error("clumenflip", "video/x-raw,format=v210"), HasSubstr("v210"));
    EXPECT_THAT(error("clumendemosaic", ""), HasSubstr("needs Bayer data"));
}

TEST_F(Negotiation, FollowsBothSidesInMidStreamAndLosesNoFrame) {
    Rig rig("clumenfilter pipeline=\"time-shift frames=1 ! scale\"");
    rig.push_gray(1);
    rig.push_gray(2);
    rig.feed(raw_caps("GRAY8", 32, 16));
    EXPECT_THAT(rig.codes(), ElementsAre(2, 2));
    rig.push_gray(3);
    gst_harness_set_sink_caps_str(rig.harness, "video/x-raw,width=8,height=4");
    rig.push_gray(4);
    rig.push_gray(5);
    EXPECT_EQ(gst_buffer_get_size(rig.pull().get()), 32 * 16);
    EXPECT_TRUE(same_pixels(rig.pull("gray8"), flat_frame({"gray8", 8, 4}, {5})));
}

TEST_F(Negotiation, PassesFramesThatWereOnTheirWayWhenDownstreamChangedItsMind) {
    Rig rig("clumentotal ! capsfilter name=wish caps-change-mode=delayed caps=video/x-raw,width=16");
    rig.push_gray(10);
    g_object_set(rig.element("wish"), "caps",
                 Owned<GstCaps>(gst_caps_from_string("video/x-raw,width=32")).get(), nullptr);
    EXPECT_EQ(rig.push_gray(10), GST_FLOW_OK);
    rig.feed(raw_caps("GRAY8", 32, 8));
    rig.push_gray(10);
    EXPECT_THAT(rig.codes(), ElementsAre(10, 20, 10));
}

TEST_F(Negotiation, KeepsHistoryThroughAReconfigureThatChangesNothing) {
    Rig rig("clumentotal");
    rig.push_gray(10);
    gst_harness_push_upstream_event(rig.harness, gst_event_new_reconfigure());
    rig.push_gray(10);
    EXPECT_THAT(rig.codes(), ElementsAre(10, 20));
}

TEST_F(Negotiation, TonemapTakesHdr10sLightLevelsFromTheCapsAndGivesSdr) {
    const FrameFormat hdr10{"p010", 16, 8, {Primaries::Bt2020, {Transfer::Pq}, YuvMatrix::Bt2020}};
    const Frame in = flat_frame(hdr10, {640, 512, 512});
    Rig rig("clumentonemap",
            raw_caps("P010_10LE", 16, 8, ",colorimetry=bt2100-pq,content-light-level=(string)3000:400"));
    ASSERT_EQ(rig.push(in), GST_FLOW_OK);
    const Frame out = rig.pull("p010");
    EXPECT_EQ(ref::read_codes(out)[0].samples, ref::read_codes(expected("tonemap peak=3000", in))[0].samples);
    EXPECT_EQ(rig.field("colorimetry"), "bt709");
    EXPECT_EQ(rig.field("content-light-level"), "");
}

}  // namespace
}  // namespace clumen::test

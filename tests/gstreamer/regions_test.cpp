// Regions of interest, to and from other elements.
#include <clumen/base/files.h>
#include <clumen/pipeline/analysis.h>

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using Regions = Elements;

const std::string region_caps = raw_caps("GRAY8", 64, 32);

Frame with_spot() {
    return paint({"gray8", 64, 32},
                 [](int, int x, int y) { return x >= 40 && x < 48 && y >= 4 && y < 10 ? 255 : x; });
}

std::string analyze(const std::string& more = "") {
    return formatted("clumenanalyze analyzer={} {}",
                     (build_folder() / "tests/analysis/.libs/probe.so").string(), more);
}

std::vector<std::string> regions_on(GstBuffer* buffer) {
    std::vector<std::string> all;
    gpointer cursor = nullptr;
    while (auto* meta = reinterpret_cast<GstVideoRegionOfInterestMeta*>(gst_buffer_iterate_meta_filtered(
               buffer, &cursor, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
        all.push_back(formatted("{} {}: {},{} {}x{}", g_quark_to_string(meta->roi_type), meta->id, meta->x,
                                meta->y, meta->w, meta->h));
        for (const GList* each = meta->params; each; each = each->next)
            all.back() += " " + gst::take_text(gst_structure_to_string(GST_STRUCTURE(each->data)));
    }
    return all;
}

TEST_F(Regions, ThoseFoundJoinUpstreamsAndAllFollowLaterElements) {
    const auto after = [](const std::string& scaler) {
        Rig rig(formatted("{} ! {} ! video/x-raw,width=32,height=16 ! clumenrotate", analyze("wait=always"),
                          scaler),
                region_caps);
        Owned<GstBuffer> buffer = to_buffer(with_spot(), region_caps);
        auto* theirs = gst_buffer_add_video_region_of_interest_meta(buffer.get(), "car", 2, 4, 6, 8);
        theirs->id = 7;
        gst_video_region_of_interest_meta_add_param(theirs, gst_structure_new_empty("roi/va"));
        rig.push(std::move(buffer));
        rig.send(gst_event_new_eos());
        return regions_on(rig.pull().get());
    };
    using testing::UnorderedElementsAre;
    EXPECT_THAT(after("clumenscale"),
                UnorderedElementsAre("car 7: 10,1 4x3 roi/va;",
                                     "spot 8: 11,20 3x4 detection, confidence=(double)0.75, age=(int)0;"));
    // GStreamer's own scaler drops a region's parameters.
    EXPECT_THAT(after("videoscale"),
                UnorderedElementsAre(HasSubstr("car 7: 10,1 4x3"), HasSubstr("spot 8: 11,20 3x4")));
}

TEST_F(Regions, OverlayDrawsThoseOfAnUpstreamDetector) {
    Frame frame = with_spot();
    Owned<GstBuffer> buffer = to_buffer(frame, region_caps);
    gst_video_region_of_interest_meta_add_param(
        gst_buffer_add_video_region_of_interest_meta(buffer.get(), "car", 10, 14, 20, 12),
        gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, 0.5, nullptr));
    Rig rig("clumenoverlay", region_caps);
    rig.push(std::move(buffer));
    const Frame drawn = rig.pull("gray8");
    EXPECT_FALSE(same_pixels(drawn, frame));
    add_region(frame.metadata, {"car", 10, 14, 20, 12, 0.5});
    EXPECT_TRUE(same_pixels(drawn, expected("overlay", frame)));
}

TEST_F(Regions, ALiveSourceIsNotStalledAndItsUnexaminedFramesAreHidden) {
    const TemporaryFolder folder;
    const auto gate = folder.path() / "gate";
    replace_file(gate, "");
    Rig rig(analyze(formatted("analyzer-options=\"until {}\"", gate.string())) +
                " ! clumenoverlay style=pixelate",
            region_caps);
    const Frame frame = with_spot();
    for (int i = 0; i < 6; ++i) rig.push(frame);
    const Frame first = rig.pull("gray8");
    std::filesystem::remove(gate);
    EXPECT_EQ(first.data()[0], first.data()[3]);
}

TEST_F(Regions, AFileWaitsForEachAnalysis) {
    Rig rig(analyze(), region_caps);
    gst_harness_set_live(rig.harness, FALSE);
    for (int i = 0; i < 6; ++i) rig.push(with_spot());
    rig.send(gst_event_new_eos());
    for (int i = 0; i < 6; ++i)
        EXPECT_THAT(regions_on(rig.pull().get()), ElementsAre(HasSubstr("age=(int)0")));
}

}  // namespace
}  // namespace clumen::test

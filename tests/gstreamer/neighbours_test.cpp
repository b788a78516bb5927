// What passes between clumen's elements: the context, device memory and metadata.
#include <future>

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using Neighbours = Elements;

TEST_F(Neighbours, ShareOneContextAndPassFramesInDeviceMemory) {
    disguise().discrete = true;
    Rig rig(
        "clumentotal ! queue ! video/x-raw,format=GRAY8 ! clumentimeshift frames=-1 ! clumentotal name=last");
    for (int n = 0; n < 10; ++n) rig.push_gray(1);
    for (const int code : {1, 2, 4, 7, 11, 16, 22, 29, 37, 46}) EXPECT_EQ(rig.pull("gray8").data()[0], code);
    EXPECT_EQ(calls("clCreateContext"), 1);
    EXPECT_EQ(bytes_copied(), 10 * 2 * 128) << "one upload and one download for each frame";
    EXPECT_EQ(get(rig.it(), "output-route"), "device");
    EXPECT_EQ(get(rig.element("last"), "input-route"), "device");
    EXPECT_EQ(get(rig.element("last"), "output-route"), "system");
}

TEST_F(Neighbours, AnElementBetweenThemCanReadAndWriteDeviceMemory) {
    Rig rig("clumentotal ! identity name=between ! clumentotal");
    const auto add_one = [](GstPad*, GstPadProbeInfo* info, gpointer) {
        uint8_t code = 0;
        gst_buffer_extract(GST_BUFFER(info->data), 0, &code, 1);
        gst_buffer_memset(GST_BUFFER(info->data), 0, code + 1, 128);
        return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(GST_PAD(rig.element("between")->srcpads->data), GST_PAD_PROBE_TYPE_BUFFER, add_one,
                      nullptr, nullptr);
    rig.push_gray(10);
    rig.push_gray(10);
    EXPECT_EQ(get(rig.it(), "output-route"), "device");
    EXPECT_THAT(rig.codes(), ElementsAre(11, 32));
}

TEST_F(Neighbours, BranchesShareTheContextAndATeeGetsHostMemoryIfOneBranchNeedsIt) {
    const std::string start =
        formatted("videotestsrc num-buffers=3 ! {} ! clumentotal name=it ! tee name=t ", Rig::gray_caps());
    const std::string branch = "t. ! queue ! clumentotal ! fakesink ";
    const auto route = [&](const std::string& other) {
        forget_calls();
        Bin bin(start + branch + other);
        EXPECT_EQ(bin.play(), "");
        EXPECT_EQ(calls("clCreateContext"), 1);
        return get(bin.it(), "output-route");
    };
    EXPECT_EQ(route(branch), "device");
    EXPECT_EQ(route(formatted("t. ! queue ! videoflip method=1 ! fakesink videotestsrc num-buffers=1 ! {} ! "
                              "clumentotal ! fakesink",
                              Rig::gray_caps())),
              "system");
}

TEST_F(Neighbours, ADiscreteGpuIsGivenTheNextFramesWhileOneIsOnItsWayOut) {
    disguise().discrete = true;
    Rig rig("clumenfilter");
    gst_harness_set_blocking_push_mode(rig.harness);
    [[maybe_unused]] auto pushing = std::async(std::launch::async, [&] {
        for (int n = 1; n < 4; ++n) rig.push_gray(n);
    });
    for (int tries = 0; calls("clEnqueueNDRangeKernel") < 3 && tries < 6000; ++tries) g_usleep(10'000);
    EXPECT_EQ(calls("clEnqueueNDRangeKernel"), 3);
    for (int n = 1; n < 4; ++n) EXPECT_EQ(rig.pull("gray8").data()[0], n);
}

TEST_F(Neighbours, MetadataGoesOutOnceOnTheBusAndOnEveryBuffer) {
    Rig rig("clumenwhitebalance r=2 b=1.5 ! queue ! clumenflip", raw_caps("rggb", 16, 8));
    for (int n = 0; n < 2; ++n) rig.push(random_frame({"rggb8", 16, 8}));
    const auto gains = [](const GstStructure* fields) {
        const GValue* array = gst_structure_get_value(fields, "white-balance.gains");
        std::vector<double> numbers;
        for (guint i = 0; array && i < gst_value_array_get_size(array); ++i)
            numbers.push_back(g_value_get_double(gst_value_array_get_value(array, i)));
        return numbers;
    };
    for (int n = 0; n < 2; ++n)
        EXPECT_THAT(
            gains(gst_custom_meta_get_structure(gst_buffer_get_custom_meta(rig.pull().get(), "ClumenMeta"))),
            ElementsAre(2, 1, 1.5));
    const auto messages = rig.messages(GST_MESSAGE_ELEMENT);
    ASSERT_EQ(messages.size(), 2);
    const GstStructure* fields = gst_message_get_structure(messages[1].get());
    GstClockTime time = 0;
    EXPECT_STREQ(gst_structure_get_name(fields), "clumen-metadata");
    EXPECT_TRUE(gst_structure_get_clock_time(fields, "running-time", &time) && time == period);
    EXPECT_THAT(gains(fields), ElementsAre(2, 1, 1.5));

    set(rig.it(), "post-messages", "false");
    rig.push(random_frame({"rggb8", 16, 8}));
    EXPECT_THAT(rig.messages(GST_MESSAGE_ELEMENT), IsEmpty());
}

TEST_F(Neighbours, TheWayBackToTheCameraSurvivesOtherElements) {
    struct Camera : SensorControl {
        SensorLimits limits() const override { return {}; }
        void request(const SensorSettings& settings) override { asked = settings; }
        SensorSettings asked;
    };
    const auto camera = make_ref<Camera>();
    const Ref<SensorControl> control = camera;
    {
        Rig rig("clumenfilter ! queue ! videoflip method=2 ! clumensteer");
        Owned<GstBuffer> buffer = to_buffer(random_frame({"gray8", 16, 8}), Rig::gray_caps());
        gst_structure_set(
            gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer.get(), "ClumenMeta")),
            "capture.exposure", G_TYPE_DOUBLE, 0.01, "capture.control",
            g_type_from_name("ClumenSensorControl"), &control, nullptr);
        rig.push(std::move(buffer));
        rig.pull();
    }
    EXPECT_EQ(camera->asked, SensorSettings{.exposure = 0.02});
    EXPECT_EQ(camera->ref_count(), 2);
}

}  // namespace
}  // namespace clumen::test

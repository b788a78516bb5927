// Time, events and errors, both where the device shares the host's memory and where it passes for discrete.
#include <thread>

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

class Streaming : public Elements, public testing::WithParamInterface<bool> {
protected:
    void SetUp() override {
        Elements::SetUp();
        if (!IsSkipped()) disguise().discrete = GetParam();
    }

    static std::vector<int> codes_at_end(Rig& rig) {
        rig.send(gst_event_new_eos());
        return rig.codes();
    }
};

INSTANTIATE_TEST_SUITE_P(On, Streaming, testing::Bool(),
                         [](const auto& about) { return about.param ? "Discrete" : "Unified"; });

TEST_P(Streaming, TenFramesInGiveTenOutWithTheirTimesAndFlags) {
    Rig rig("clumentimeshift frames=3");
    for (int n = 0; n < 10; ++n) {
        Owned<GstBuffer> buffer = to_buffer(flat_frame({"gray8", 16, 8}, {1.0 * n}), Rig::gray_caps(), n * n);
        buffer->offset = n;
        if (n == 4) GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
        ASSERT_EQ(rig.push(std::move(buffer)), GST_FLOW_OK);
    }
    rig.send(gst_event_new_eos());
    ASSERT_EQ(gst_harness_buffers_in_queue(rig.harness), 10);
    for (int n = 0; n < 10; ++n) {
        const Owned<GstBuffer> buffer = rig.pull();
        const auto code = static_cast<uint8_t>(std::min(n + 3, 9));
        EXPECT_EQ(gst_buffer_memcmp(buffer.get(), 0, &code, 1), 0) << n;
        EXPECT_EQ(std::tuple(buffer->pts, buffer->duration, buffer->offset),
                  std::tuple(n * n * period, period, guint64(n)));
        EXPECT_EQ(GST_BUFFER_IS_DISCONT(buffer.get()), n == 4);
    }
}

TEST_P(Streaming, AFrameComesOutWithoutWaitingForTheNext) {
    Rig rig("clumentotal");
    for (int n = 1; n < 4; ++n) {
        rig.push_gray(1);
        EXPECT_EQ(rig.pull("gray8").data()[0], n);
    }
    EXPECT_EQ(gst_harness_query_latency(rig.harness), 0);
}

TEST_P(Streaming, LatencyIsTheLookAheadAndAChangeIsAnnounced) {
    Rig rig("clumentimeshift frames=2");
    gst_harness_set_upstream_latency(rig.harness, 7);
    EXPECT_EQ(gst_harness_query_latency(rig.harness), 7 + 2 * period);
    for (int n = 0; n < 3; ++n) rig.push_gray(n);
    EXPECT_EQ(rig.pull()->pts, 0);
    EXPECT_THAT(rig.codes(), IsEmpty());
    rig.messages(GST_MESSAGE_LATENCY);
    set(rig.it(), "frames", "5");
    rig.push_gray(3);
    EXPECT_EQ(rig.messages(GST_MESSAGE_LATENCY).size(), 1);
    EXPECT_EQ(gst_harness_query_latency(rig.harness), 7 + 5 * period);

    Rig uneven("clumentimeshift frames=2", "video/x-raw,format=GRAY8,width=16,height=8,framerate=0/1");
    uneven.push_gray(0);
    EXPECT_EQ(gst_harness_query_latency(uneven.harness), 2 * period);
}

TEST_P(Streaming, AFlushDropsHeldFramesAndHistoryButNoTag) {
    Rig rig("clumenfilter pipeline=\"total ! time-shift frames=1\"");
    rig.push_gray(10);
    rig.send(gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "kept", nullptr)));
    rig.flush();
    rig.push_gray(1);
    rig.push_gray(2);
    EXPECT_THAT(codes_at_end(rig), ElementsAre(3, 3));
    EXPECT_TRUE(Owned<GstEvent>(gst_pad_get_sticky_event(rig.harness->sinkpad, GST_EVENT_TAG, 0)));
}

TEST_P(Streaming, TemporalDenoiseStartsAgainAfterASeekAndAtANewSize) {
    Rig rig("clumentemporaldenoise sigma=20 quality=fast");
    const auto answer_to = [&](const Frame& frame) {
        rig.push(frame);
        return int{rig.pull("gray8").data()[0]};
    };
    const auto gray = [](double code, int width = 16) { return flat_frame({"gray8", width, 8}, {code}); };
    // Each change is too small to be taken for motion, so history would halve it.
    EXPECT_EQ(answer_to(gray(100)), 100);
    EXPECT_EQ(answer_to(gray(104)), 102);
    rig.flush();
    EXPECT_EQ(answer_to(gray(106)), 106);
    rig.feed(raw_caps("GRAY8", 24, 8));
    EXPECT_EQ(answer_to(gray(102, 24)), 102);
}

TEST_P(Streaming, EventsKeepTheirPlaceAmongHeldFrames) {
    std::string order;
    Rig rig("clumentimeshift frames=2");
    const auto note = [](GstPad*, GstPadProbeInfo* info, gpointer text) {
        if (GST_IS_BUFFER(info->data)) *static_cast<std::string*>(text) += 'b';
        if (GST_IS_EVENT(info->data)) *static_cast<std::string*>(text) += GST_EVENT_TYPE_NAME(info->data)[0];
        return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(rig.harness->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, note, &order, nullptr);
    rig.push_gray(0);
    rig.send(gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
    rig.push_gray(1);
    rig.send(gst_event_new_gap(2 * period, period));
    rig.push_gray(2);
    EXPECT_TRUE(gst_pad_peer_query(rig.harness->srcpad, Owned<GstQuery>(gst_query_new_drain()).get()));
    EXPECT_EQ(order, "bcbgb");
    rig.push_gray(3);
    rig.send(gst_event_new_eos());
    EXPECT_EQ(order, "bcbgbbe");
}

TEST_P(Streaming, SeeksWhilePausedAndWhilePlaying) {
    Bin bin(formatted("videotestsrc ! {} ! clumentimeshift ! fakesink name=it sync=true", Rig::gray_caps()));
    for (const GstState state : {GST_STATE_PAUSED, GST_STATE_PLAYING, GST_STATE_PAUSED}) {
        gst_element_set_state(bin.native(), state);
        for (const int frame : {-1, 50, 10, 90}) {
            if (frame >= 0) {
                ASSERT_TRUE(gst_element_seek_simple(bin.native(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                                    frame * period));
            }
            ASSERT_EQ(gst_element_get_state(bin.native(), nullptr, nullptr, 60 * GST_SECOND),
                      GST_STATE_CHANGE_SUCCESS);
            if (frame < 0 || state != GST_STATE_PAUSED) continue;
            GstSample* sample = nullptr;
            g_object_get(bin.it(), "last-sample", &sample, nullptr);
            EXPECT_EQ(gst_sample_get_buffer(sample)->pts, frame * period);
            gst_sample_unref(sample);
        }
    }
    EXPECT_THAT(bin.texts(GST_MESSAGE_ERROR), IsEmpty());
}

TEST_P(Streaming, DropsLateFramesUnlessToldNotTo) {
    for (const bool qos : {true, false}) {
        Rig rig(formatted("clumenfilter qos={}", qos));
        rig.push_gray(0);
        rig.pull();
        gst_harness_push_upstream_event(rig.harness,
                                        gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 2 * period + 1, 0));
        for (int n = 1; n < 5; ++n) rig.push_gray(n);
        EXPECT_EQ(GST_BUFFER_IS_DISCONT(rig.pull().get()), qos);
        EXPECT_EQ(codes_at_end(rig), (qos ? std::vector{4} : std::vector{2, 3, 4}));
        EXPECT_EQ(rig.messages(GST_MESSAGE_QOS).size(), qos ? 2 : 0);
    }
}

TEST_P(Streaming, MetasAreKeptAndRegionsFollowTheGeometry) {
    const auto region_after = [](const std::string& element) {
        Rig rig(element);
        Owned<GstBuffer> buffer = to_buffer(random_frame({"gray8", 16, 8}), Rig::gray_caps());
        gst_buffer_add_video_region_of_interest_meta(buffer.get(), "face", 4, 2, 8, 4);
        gst_buffer_add_reference_timestamp_meta(
            buffer.get(), Owned<GstCaps>(gst_caps_from_string("timestamp/x-ntp")).get(), 5, 0);
        rig.push(std::move(buffer));
        rig.send(gst_event_new_eos());
        const Owned<GstBuffer> out = rig.pull();
        EXPECT_TRUE(gst_buffer_get_reference_timestamp_meta(out.get(), nullptr));
        const auto* region = gst_buffer_get_video_region_of_interest_meta_id(out.get(), 0);
        return region ? formatted("{},{} {}x{}", region->x, region->y, region->w, region->h) : "none";
    };
    EXPECT_EQ(region_after("clumentimeshift"), "4,2 8x4");
    EXPECT_EQ(region_after("clumenscale width=8"), "2,1 4x2");
    EXPECT_EQ(region_after("clumenfilter pipeline=\"crop x=6 width=10 ! flip\""), "4,2 6x4");
}

TEST_P(Streaming, ADeviceErrorIsABusError) {
    for (const char* function : {"clEnqueueNDRangeKernel", "clWaitForEvents", "clCreateBuffer"}) {
        Rig rig("clumenfilter");
        forget_calls();
        fail_call(function, 1, CL_OUT_OF_RESOURCES);
        rig.push_gray(1);
        // The call that fails must be this frame's, and not one that ending the stream makes.
        for (int tries = 0; calls(function) == 0 && tries < 6000; ++tries) g_usleep(10'000);
        EXPECT_THAT(codes_at_end(rig), IsEmpty()) << function;
        EXPECT_THAT(rig.texts(GST_MESSAGE_ERROR), testing::Contains(HasSubstr("CL_OUT_OF_RESOURCES")))
            << function;
    }
}

TEST_P(Streaming, NothingThatAHandlerThrowsCrossesIntoC) {
    Rig rig("clumensteer throw=true");
    EXPECT_EQ(rig.push_gray(1), GST_FLOW_ERROR);
    EXPECT_THAT(rig.texts(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("not a std::exception")));
}

TEST_P(Streaming, AnotherThreadMayChangeAnythingAtAnyTime) {
    Rig rig("clumenfilter pipeline=\"crop name=c\"");
    std::jthread meddler([&](const std::stop_token& stop) {
        for (int n = 0; !stop.stop_requested(); ++n) {
            if (n % 7 == 0) set(rig.it(), "pipeline", "crop name=c");
            set(rig.it(), "c::width", std::to_string(4 + n % 3 * 4));
            std::this_thread::sleep_for(std::chrono::microseconds(n % 10 * 100));
        }
    });
    for (int n = 0; n < 200; ++n)
        ASSERT_EQ(rig.push_gray(n), GST_FLOW_OK) << rig.texts(GST_MESSAGE_ERROR).at(0);
    meddler = {};
    EXPECT_EQ(codes_at_end(rig).size(), 200);
}

TEST_P(Streaming, StartingAndStoppingLeavesNothingBehind) {
    Bin bin(formatted("videotestsrc ! {} ! clumentimeshift ! clumentotal ! fakesink", Rig::gray_caps()));
    ptrdiff_t files = 0;
    for (int n = 0; n < 10; ++n) {
        gst_element_set_state(bin.native(), GST_STATE_PLAYING);
        if (n % 2 == 0) {
            ASSERT_EQ(gst_element_get_state(bin.native(), nullptr, nullptr, 60 * GST_SECOND),
                      GST_STATE_CHANGE_SUCCESS);
        }
        gst_element_set_state(bin.native(), GST_STATE_NULL);
        EXPECT_THAT(references(), IsEmpty());
        if (n == 0) files = open_descriptors();
    }
    EXPECT_EQ(open_descriptors(), files);
}

}  // namespace
}  // namespace clumen::test

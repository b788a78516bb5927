// Elements with several inputs. `plus` adds its second to its first, so a result shows which frames were
// paired.
#include <future>
#include <thread>

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using namespace std::chrono_literals;

/// A thread that feeds a request pad, as a source would.
class Side {
public:
    explicit Side(const Bin& bin, const std::string& caps = Rig::gray_caps())
        : element_(bin.it()), pad_(gst_element_request_pad_simple(element_, "sink_1")) {
        send(gst_event_new_stream_start("side"));
        feed(caps);
        start_segment();
    }
    ~Side() { gst_element_release_request_pad(element_, pad_.get()); }

    void send(GstEvent* event) const { gst_pad_send_event(pad_.get(), event); }
    void feed(const std::string& caps) {
        caps_ = caps;
        send(gst_event_new_caps(Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get()));
    }
    void start_segment() const {
        GstSegment segment;
        gst_segment_init(&segment, GST_FORMAT_TIME);
        send(gst_event_new_segment(&segment));
    }

    /// Times are in milliseconds.
    GstFlowReturn push(const Frame& frame, int start, int duration = 40) const {
        Owned<GstBuffer> buffer = to_buffer(frame, caps_);
        buffer->pts = start * GST_MSECOND;
        buffer->duration = duration * GST_MSECOND;
        return gst_pad_chain(pad_.get(), buffer.release());
    }
    GstFlowReturn push(int code, int start, int duration = 40) const {
        return push(flat_frame({"gray8", 16, 8}, {1.0 * code}), start, duration);
    }

    /// Frames 1, 2, ... `count`, and then the end.
    std::future<GstFlowReturn> play(int count, int start, int duration) const {
        return std::async(std::launch::async, [=, this] {
            GstFlowReturn flow = GST_FLOW_OK;
            for (int n = 0; n < count && flow == GST_FLOW_OK; ++n)
                flow = push(n + 1, start + n * duration, duration);
            if (flow == GST_FLOW_OK) send(gst_event_new_eos());
            return flow;
        });
    }

private:
    GstElement* element_;
    Owned<GstPad> pad_;
    std::string caps_;
};

/// `Rig` with a `Side`. The first input gives 100s.
struct Pair {
    explicit Pair(const std::string& description = "clumenplus",
                  const std::string& side_caps = Rig::gray_caps())
        : rig(description, ""), side(rig, side_caps) {
        gst_harness_set_live(rig.harness, FALSE);
        rig.feed(Rig::gray_caps());
    }

    std::vector<int> take(int count) {
        for (int n = 0; n < count; ++n) EXPECT_EQ(rig.push_gray(100), GST_FLOW_OK);
        return rig.codes();
    }

    Rig rig;
    Side side;
};

/// What a pipeline's `fakesink name=end` gets: each buffer's time in frames, and its first byte.
class Collector {
public:
    explicit Collector(const Bin& bin) {
        g_object_set(bin.element("end"), "signal-handoffs", TRUE, nullptr);
        void (*const take)(GstElement*, GstBuffer*, GstPad*, Collector*) = [](GstElement*, GstBuffer* buffer,
                                                                              GstPad*, Collector* self) {
            uint8_t code = 0;
            gst_buffer_extract(buffer, 0, &code, 1);
            self->seen.emplace_back(buffer->pts / period, code);
        };
        g_signal_connect(bin.element("end"), "handoff", G_CALLBACK(take), this);
    }

    std::vector<std::pair<int, int>> seen;
};

/// Has the element called `name` fill each frame with its number times `step`.
void number_frames(const Bin& bin, const char* name, int step) {
    const auto fill = [](GstPad*, GstPadProbeInfo* info, gpointer by) {
        GstBuffer* buffer = gst_buffer_make_writable(GST_PAD_PROBE_INFO_BUFFER(info));
        gst_buffer_memset(buffer, 0, buffer->pts / period * GPOINTER_TO_INT(by), gst_buffer_get_size(buffer));
        info->data = buffer;
        return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(bin.element(name), "src")).get(),
                      GST_PAD_PROBE_TYPE_BUFFER, fill, GINT_TO_POINTER(step), nullptr);
}

using Aggregation = Elements;

TEST_F(Aggregation, PairsTheFramesThatStartNearestWhateverTheRates) {
    const auto paired = [](int count, int start, int duration) {
        Pair pair;
        [[maybe_unused]] auto playing = pair.side.play(count, start, duration);
        const std::vector<int> codes = pair.take(6);
        pair.rig.send(gst_event_new_eos());
        return codes;
    };
    EXPECT_THAT(paired(6, 0, 40), ElementsAre(101, 102, 103, 104, 105, 106));
    EXPECT_THAT(paired(6, 15, 40), ElementsAre(101, 102, 103, 104, 105, 106)) << "out of phase";
    EXPECT_THAT(paired(20, 0, 20), ElementsAre(101, 103, 105, 107, 109, 111)) << "faster";
    EXPECT_THAT(paired(3, 0, 100), ElementsAre(101, 101, 102, 102, 103, 103)) << "slower";
    EXPECT_THAT(paired(9, 120, 40), ElementsAre(101, 101, 101, 101, 102, 103)) << "starts later";
    EXPECT_THAT(paired(2, 0, 40), ElementsAre(101, 102, 102, 102, 102, 102)) << "ends sooner";
}

TEST_F(Aggregation, TheFirstInputsEndEndsTheOthersAndBringsOutHeldFrames) {
    Pair pair("clumenfilter pipeline=\"plus ! time-shift frames=1\"");
    auto playing = pair.side.play(100, 0, 40);
    EXPECT_THAT(pair.take(3), ElementsAre(102, 103));
    pair.rig.send(gst_event_new_eos());
    EXPECT_THAT(pair.rig.codes(), ElementsAre(103));
    EXPECT_EQ(playing.get(), GST_FLOW_EOS);
}

TEST_F(Aggregation, AGapRepeatsTheFrameBeforeIt) {
    Pair pair;
    pair.side.push(1, 0);
    pair.side.send(gst_event_new_gap(period, 2 * period));
    EXPECT_THAT(pair.take(3), ElementsAre(101, 101, 101));
}

TEST_F(Aggregation, EachFrameIsReadByItsOwnCaps) {
    Pair pair;
    pair.side.push(1, 0);
    pair.side.feed(raw_caps("RGBx", 16, 8));
    pair.side.push(flat_frame({"rgba", 16, 8}, {20, 20, 20, 0}), 40);
    EXPECT_THAT(pair.take(2), ElementsAre(101, 120)) << "the fourth byte is no alpha";

    pair.side.feed(raw_caps("GRAY8", 32, 8));
    pair.side.push(flat_frame({"gray8", 32, 8}, {1}), 80);
    EXPECT_EQ(pair.rig.push_gray(100), GST_FLOW_ERROR);
    EXPECT_THAT(pair.rig.texts(GST_MESSAGE_ERROR),
                ElementsAre(testing::AllOf(HasSubstr("the widths differ"), HasSubstr("sink_1 (32x8 gray8"))));
}

TEST_F(Aggregation, AFlushEndsTheWaitsOfBothSides) {
    Pair pair;
    auto waiting = std::async(std::launch::async, [&] { return pair.rig.push_gray(100); });
    EXPECT_EQ(waiting.wait_for(50ms), std::future_status::timeout);
    pair.rig.send(gst_event_new_flush_start());
    EXPECT_EQ(waiting.get(), GST_FLOW_FLUSHING);
    pair.rig.flush();

    auto playing = pair.side.play(100, 0, 40);
    EXPECT_EQ(playing.wait_for(50ms), std::future_status::timeout) << "its queue is bounded";
    pair.side.send(gst_event_new_flush_start());
    EXPECT_EQ(playing.get(), GST_FLOW_FLUSHING);
    pair.side.send(gst_event_new_flush_stop(TRUE));
    pair.side.start_segment();
    pair.side.push(50, 40);
    EXPECT_THAT(pair.take(1), ElementsAre(150));
}

TEST_F(Aggregation, ALateLiveInputRepeatsItsFrameOnceTheClockSaysSo) {
    Pair pair("clumenplus latency=10000000");
    gst_harness_set_live(pair.rig.harness, TRUE);
    gst_harness_set_upstream_latency(pair.rig.harness, 5 * GST_MSECOND);
    EXPECT_EQ(gst_harness_query_latency(pair.rig.harness), 15 * GST_MSECOND);
    const auto late_at = [&](GstClockTime deadline) {
        gst_harness_set_time(pair.rig.harness, deadline - 1);
        auto pushing = std::async(std::launch::async, [&] { return pair.take(1); });
        EXPECT_EQ(pushing.wait_for(50ms), std::future_status::timeout);
        gst_harness_set_time(pair.rig.harness, deadline);
        return pushing.get();
    };
    EXPECT_THAT(late_at(15 * GST_MSECOND), IsEmpty()) << "it has had no frame";
    pair.side.push(2, 40);
    EXPECT_THAT(pair.take(1), ElementsAre(102));
    EXPECT_THAT(late_at(95 * GST_MSECOND), ElementsAre(102));
    pair.side.push(3, 80);
    pair.side.push(4, 120);
    EXPECT_THAT(pair.take(1), ElementsAre(104)) << "it catches up";
}

TEST_F(Aggregation, AfterASeekEveryFrameIsPairedWithItsOwn) {
    Bin bin(
        formatted("clumenplus ! fakesink name=end videotestsrc name=a ! {0} ! queue ! it.sink_0 "
                  "videotestsrc name=b ! {0} ! queue ! it.sink_1",
                  Rig::gray_caps()));
    number_frames(bin, "a", 1);
    number_frames(bin, "b", 2);
    Collector end(bin);
    for (const int start : {60, 10, 40}) {
        gst_element_set_state(bin.native(), GST_STATE_PAUSED);
        ASSERT_EQ(gst_element_get_state(bin.native(), nullptr, nullptr, 120 * GST_SECOND),
                  GST_STATE_CHANGE_SUCCESS);
        ASSERT_TRUE(gst_element_seek(bin.native(), 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                                     start * period, GST_SEEK_TYPE_SET, (start + 8) * period));
        end.seen.clear();
        ASSERT_EQ(bin.play(), "");
        ASSERT_GE(end.seen.size(), 8U);
        EXPECT_EQ(end.seen.front().first, start);
        for (const auto& [number, code] : end.seen) EXPECT_EQ(code, 3 * number);
    }
}

TEST_F(Aggregation, ThreeInputsComeInOrderAndStartAgainAfterAStop) {
    const std::string source = "videotestsrc num-buffers=5 name={} ! " + Rig::gray_caps() + " ! ";
    const auto named = [&](const char* name) {
        return format_arguments(source, fmt::make_format_args(name));
    };
    Bin bin("clumenfilter pipeline=\"plus ! time-shift frames=-1 ! plus\" ! fakesink name=end " + named("c") +
            "clumenfilter ! it.sink_7 " + named("b") + "it.sink_2 " + named("a") + "it.sink");
    number_frames(bin, "a", 1);
    number_frames(bin, "b", 2);
    number_frames(bin, "c", 40);
    Collector end(bin);
    for (int run = 0; run < 2; ++run) {
        ASSERT_EQ(bin.play(), "");
        EXPECT_EQ(std::exchange(end.seen, {}),
                  (std::vector<std::pair<int, int>>{{0, 0}, {1, 40}, {2, 83}, {3, 126}, {4, 169}}));
        gst_element_set_state(bin.native(), GST_STATE_READY);
    }
}

TEST_F(Aggregation, WaitsForAPadThatIsLinkedLate) {
    Rig rig("clumenplus", "");
    auto feeding = std::async(std::launch::async, [&] { rig.feed(Rig::gray_caps()); });
    EXPECT_EQ(feeding.wait_for(100ms), std::future_status::timeout);
    const Side side(rig);
    feeding.get();
    side.push(1, 0);
    rig.push_gray(100);
    EXPECT_THAT(rig.codes(), ElementsAre(101));
}

TEST_F(Aggregation, PadsAreNumberedFromZeroAndGiveWayWhenReleased) {
    const Owned<GstElement> element(
        GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make("clumenplus", nullptr))));
    const auto has = [&](const char* name) {
        return bool(Owned<GstPad>(gst_element_get_static_pad(element.get(), name)));
    };
    const Owned<GstPad> first(gst_element_request_pad_simple(element.get(), "sink_%u"));
    const Owned<GstPad> second(gst_element_request_pad_simple(element.get(), "sink_%u"));
    EXPECT_TRUE(has("sink_0") && has("sink_1") && !has("sink"));
    gst_element_release_request_pad(element.get(), first.get());
    gst_element_release_request_pad(element.get(), second.get());
    EXPECT_TRUE(!has("sink_0") && !has("sink_1") && has("sink"));
}

TEST_F(Aggregation, AnInputTooManyIsNamed) {
    Pair pair("clumenblur");
    EXPECT_THAT(pair.rig.texts(GST_MESSAGE_ERROR),
                testing::Contains(testing::AllOf(HasSubstr("use only 1"), HasSubstr("sink_1"))));
}

}  // namespace
}  // namespace clumen::test

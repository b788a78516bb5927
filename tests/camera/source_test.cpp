// The real clumensrc element, in this process, where the stand-in is linked in.
#include <cmath>
#include <fstream>

#include <gst/allocators/allocators.h>
#include <gst/video/video.h>

#include <clumen/base/text.h>

#include "plugins/gstreamer/owned.h"
#include "tests/camera/rig.h"

namespace clumen::test {
namespace {

using gst::Owned;
using Sample = std::shared_ptr<GstSample>;

/// Plays `clumensrc DESCRIPTION ! appsink`.
class Player {
public:
    explicit Player(const std::string& description, bool reads_meta = false)
        : pipeline_(gst_parse_launch(
              formatted("clumensrc name=source {} ! appsink name=sink sync=false max-buffers=1 "
                        "enable-last-sample=false",
                        description)
                  .c_str(),
              nullptr)),
          source_(gst_bin_get_by_name(GST_BIN(pipeline_.get()), "source")),
          sink_(gst_bin_get_by_name(GST_BIN(pipeline_.get()), "sink")) {
        const auto offer_meta = [](GstPad*, GstPadProbeInfo* probe, gpointer) {
            if (GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(probe)) != GST_QUERY_ALLOCATION)
                return GST_PAD_PROBE_OK;
            gst_query_add_allocation_meta(GST_PAD_PROBE_INFO_QUERY(probe), GST_VIDEO_META_API_TYPE, nullptr);
            return GST_PAD_PROBE_HANDLED;
        };
        if (reads_meta)
            gst_pad_add_probe(Owned<GstPad>(gst_element_get_static_pad(sink_.get(), "sink")).get(),
                              GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_meta, nullptr, nullptr);
        set_state(GST_STATE_PLAYING);
    }
    ~Player() { set_state(GST_STATE_NULL); }

    void set_state(GstState state) const { gst_element_set_state(pipeline_.get(), state); }
    GstElement* source() const { return source_.get(); }

    Sample pull() const {
        GstSample* sample = nullptr;
        g_signal_emit_by_name(sink_.get(), "try-pull-sample", 120 * GST_SECOND, &sample);
        if (!sample) throw std::runtime_error("no buffer came: " + error());
        return {sample, gst_sample_unref};
    }

    Owned<GstMessage> await(GstMessageType type) const {
        const Owned<GstBus> bus(gst_element_get_bus(pipeline_.get()));
        return Owned<GstMessage>(gst_bus_timed_pop_filtered(bus.get(), 20 * GST_SECOND, type));
    }

    std::string error() const {
        const Owned<GstMessage> message = await(GST_MESSAGE_ERROR);
        GError* fault = nullptr;
        if (message) gst_message_parse_error(message.get(), &fault, nullptr);
        std::string text = fault ? fault->message : "";
        g_clear_error(&fault);
        return text;
    }

private:
    Owned<GstElement> pipeline_;
    Owned<GstElement> source_;
    Owned<GstElement> sink_;
};

GstBuffer* buffer_of(const Sample& sample) {
    return gst_sample_get_buffer(sample.get());
}

std::string caps_of(const Sample& sample) {
    return gst::take_text(gst_caps_to_string(gst_sample_get_caps(sample.get())));
}

/// A copy, laid out as the buffer's meta says.
Frame frame_of(const Sample& sample, const FrameFormat& shape) {
    GstBuffer* buffer = buffer_of(sample);
    const Ref<Memory> memory = Memory::allocate(gst_buffer_get_size(buffer));
    gst_buffer_extract(buffer, 0, memory->host(), memory->size());
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
    if (!meta) return {shape, memory};
    std::vector<FramePlane> planes(meta->n_planes);
    for (size_t index = 0; index < planes.size(); ++index)
        planes[index] = {memory, meta->offset[index], static_cast<size_t>(meta->stride[index])};
    return {shape, planes};
}

std::optional<double> meta_of(const Sample& sample, const char* name) {
    double value = 0;
    GstCustomMeta* meta = gst_buffer_get_custom_meta(buffer_of(sample), "ClumenMeta");
    const bool found = meta && gst_structure_get_double(gst_custom_meta_get_structure(meta), name, &value);
    return found ? std::optional(value) : std::nullopt;
}

class Source : public Rig {
protected:
    static void SetUpTestSuite() {
        const ScopedVariable path("GST_PLUGIN_PATH", (build_folder() / "plugins/gstreamer/.libs").string());
        const ScopedVariable registry("GST_REGISTRY",
                                      (build_folder() / "tests/camera/registry.bin").string());
        gst_init(nullptr, nullptr);
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    }
};

TEST_F(Source, NegotiatesAModeAndTagsItAsTheDriverDoes) {
    EXPECT_THAT(caps_of(Player("").pull()), testing::AllOf(HasSubstr("YUY2, width=(int)64, height=(int)48"),
                                                           HasSubstr("framerate=(fraction)30/1"),
                                                           HasSubstr("colorimetry=(string)2:4:7:1")));
    EXPECT_THAT(caps_of(Player("! video/x-raw,width=128").pull()), HasSubstr("framerate=(fraction)5/1"));
    EXPECT_THAT(caps_of(Player("device=/dev/video2 ! video/x-bayer,format=rggb10le,framerate=60/1").pull()),
                HasSubstr("width=(int)64"));
    EXPECT_EQ(fake::Inspection()->subdevice(1).controls.at(V4L2_CID_VBLANK).value, 452);

    save("picture", "passed on as it is");
    fake::reset("jpeg=picture");
    const Sample jpeg = Player("! image/jpeg,framerate=15/1").pull();
    EXPECT_THAT(caps_of(jpeg), HasSubstr("width=(int)128"));
    EXPECT_EQ(gst_buffer_get_size(buffer_of(jpeg)), 18U);
}

TEST_F(Source, LendsPaddedBuffersOnlyToAPeerThatReadsTheMeta) {
    for (const char* memory : {"mmap", "dmabuf"})
        for (const bool reads_meta : {false, true}) {
            // The grabber stays in whichever of NV12 and NV12M it is in.
            fake::Inspection()->video(3).set_shape(reads_meta ? V4L2_PIX_FMT_NV12M : V4L2_PIX_FMT_NV12, 32,
                                                   32);
            const Player player(
                formatted("device=/dev/video3 camera-options=memory={} ! video/x-raw,width=50", memory),
                reads_meta);
            for (int number = 0; number < 12; ++number) {
                const Sample sample = player.pull();
                const Frame frame = frame_of(sample, {"nv12", 50, 32});
                ASSERT_TRUE(shows_pattern(frame, number));
                EXPECT_EQ(frame.pitch(1), reads_meta ? 82U : 52U);
                EXPECT_EQ(bool(gst_is_dmabuf_memory(gst_buffer_peek_memory(buffer_of(sample), 0))),
                          reads_meta && memory[0] == 'd');
            }
        }
}

TEST_F(Source, ImportsOfItsDmaBufsLastUntilItStops) {
    // The camera maps each of its buffers, and so does an import.
    const auto mappings = [] {
        std::ifstream maps("/proc/self/maps");
        int count = 0;
        for (std::string line; std::getline(maps, line);) count += line.find("memfd:") != std::string::npos;
        return count;
    };
    const auto added_by = [&](const char* memory) {
        const int before = mappings();
        const Player player(formatted("camera-options=memory={} ! clumenfilter qos=false", memory));
        for (int number = 0; number < 24; ++number)
            EXPECT_TRUE(shows_pattern(frame_of(player.pull(), {"yuy2", 64, 48}), number));
        const int added = mappings() - before;
        player.set_state(GST_STATE_NULL);
        EXPECT_EQ(mappings(), before);
        return added;
    };
    const int by_camera = added_by("mmap");
    EXPECT_EQ(added_by("dmabuf") - by_camera, 8);
}

TEST_F(Source, IsLiveAndStampsFramesWithTheDriversTimes) {
    fake::reset("realtime lose=2 stall=5");
    const Player player("! video/x-raw,framerate=15/1");
    const std::vector<Sample> samples{player.pull(), player.pull(), player.pull()};
    const auto since_first = [&](int index) {
        return static_cast<double>(GST_BUFFER_PTS(buffer_of(samples[index])) -
                                   GST_BUFFER_PTS(buffer_of(samples[0]))) /
               1e9;
    };
    EXPECT_NEAR(since_first(1), 1.0 / 15, 1e-4);
    EXPECT_NEAR(since_first(2), 3.0 / 15, 1e-4);
    EXPECT_EQ(GST_BUFFER_OFFSET(buffer_of(samples[2])), 3U);
    EXPECT_FALSE(GST_BUFFER_IS_DISCONT(buffer_of(samples[1])));
    EXPECT_TRUE(GST_BUFFER_IS_DISCONT(buffer_of(samples[2])));
    EXPECT_TRUE(player.await(GST_MESSAGE_QOS));
    guint64 dropped = 0;
    g_object_get(player.source(), "dropped", &dropped, nullptr);
    EXPECT_EQ(dropped, 1U);

    const Owned<GstQuery> query(gst_query_new_latency());
    ASSERT_TRUE(gst_element_query(player.source(), query.get()));
    gboolean live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query.get(), &live, &least, &most);
    EXPECT_EQ(std::tuple(live, least, most), std::tuple(TRUE, GST_SECOND / 15, GST_SECOND / 15 * 6));
}

TEST_F(Source, ForgetsWhatTheCameraTookDuringAPause) {
    const Player player("");
    for (int count = 0; count < 10; ++count) player.pull();
    player.set_state(GST_STATE_PAUSED);
    player.set_state(GST_STATE_PLAYING);
    // A few buffers are already on their way. Then the stand-in counts from zero again.
    Sample sample = player.pull();
    for (int count = 0; count < 3 && meta_of(sample, "camera.number") != 0; ++count) sample = player.pull();
    EXPECT_EQ(meta_of(sample, "camera.number"), 0);
    EXPECT_TRUE(GST_BUFFER_IS_DISCONT(buffer_of(sample)));
}

TEST_F(Source, StopsWhileTheCameraIsSilentAndStartsAgain) {
    fake::reset("stall=1");
    const Player player("camera-options=timeout=1000");
    const Sample held = player.pull();
    player.set_state(GST_STATE_NULL);
    player.set_state(GST_STATE_PLAYING);
    for (const Sample& sample : {player.pull(), held})
        EXPECT_TRUE(shows_pattern(frame_of(sample, {"yuy2", 64, 48}), 0));
}

TEST_F(Source, PostsClearErrors) {
    const auto error = [](const char* scene, const char* description) {
        fake::reset(scene);
        return Player(description).error();
    };
    EXPECT_THAT(error("", "device=/dev/video9"), HasSubstr("cannot open '/dev/video9'"));
    EXPECT_THAT(error("", "camera-options=buffer=3"), HasSubstr("did you mean 'buffers'"));
    EXPECT_THAT(error("", "! video/x-raw,width=100"), HasSubstr("yuy2: 64x48 at 30 or 15"));
    EXPECT_THAT(error("busy", ""), HasSubstr("is busy"));
    EXPECT_THAT(error("unplug=1", ""), HasSubstr("has been unplugged"));
    EXPECT_THAT(error("unlinked", "device=/dev/video2"), HasSubstr("media-ctl -d /dev/media1 -l"));
}

constexpr const char* chain = "clumenisp quality=fast exposure--max-digital-gain=1 ! video/x-raw,format=NV12";

TEST_F(Source, ClosesTheLoopWithClumenisp) {
    fake::reset("dim=60");
    const Player player(formatted("device=/dev/video2 ! {}", chain));
    std::vector<Frame> frames(120);
    Sample sample;
    for (Frame& frame : frames) frame = frame_of(sample = player.pull(), {"nv12", 64, 48});
    EXPECT_THAT(caps_of(sample), testing::Not(HasSubstr("black-level")));
    EXPECT_TRUE(recovers_from_dimming(frames, 60));
    const auto code =
        static_cast<double>(fake::Inspection()->subdevice(1).controls.at(V4L2_CID_ANALOGUE_GAIN).value);
    EXPECT_GT(code, 0);
    EXPECT_NEAR(meta_of(sample, "capture.gain").value_or(0), 256 / (256 - code), 0.05);
}

TEST_F(Source, SteersTheSimulatedSensor) {
    const Player player(formatted(
        "device=sim:light=3 ! video/x-bayer,format=rggb10p,width=64,height=48,framerate=50/1 ! {}", chain));
    const double first = meta_of(player.pull(), "capture.exposure").value_or(0);
    for (int count = 0; count < 30; ++count) player.pull();
    // Three stops more light.
    EXPECT_NEAR(std::log2(first / meta_of(player.pull(), "capture.exposure").value_or(0)), 3, 1);
}

}  // namespace
}  // namespace clumen::test

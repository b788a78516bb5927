// gst-launch-1.0 and gst-inspect-1.0, in processes of their own.
#include "config.h"
#include "tests/gstreamer/rig.h"
#include "tests/support/shell.h"

namespace clumen::test {
namespace {

using testing::Not;

/// How the leak tracer reports an object.
constexpr const char* leak = "object-alive, type-name=(string)Gst";

class Launch : public Elements {
protected:
    /// Runs a shell script in an empty folder, and returns all that it prints.
    std::string shell(const std::string& script, int wanted_status = 0) const {
        const Outcome outcome =
            test::shell(formatted("ln -sfn '{}' data && (set -e; {}) 2>&1", data_folder.string(), script),
                        folder_.path());
        EXPECT_EQ(outcome.status, wanted_status) << script << '\n' << outcome.out;
        return outcome.out;
    }

private:
    TemporaryFolder folder_;
};

class LaunchOnRealData : public Launch {
protected:
    void SetUp() override {
        Launch::SetUp();
        if (!std::filesystem::exists(data_folder / "video"))
            GTEST_SKIP() << "there are no real captures in " << data_folder << "; set CLUMEN_TEST_DATA";
    }
};

TEST_F(Launch, InspectNeedsNoDeviceAndLaunchSaysWhatToInstall) {
    const std::string bare = "mkdir -p none; unset OCL_ICD_FILENAMES; export OCL_ICD_VENDORS=$PWD/none; ";
    const std::string help = shell(bare + "gst-inspect-1.0 clumenisp; gst-inspect-1.0 clumenfilter");
    for (const char* words :
         {"black-level--level", "rggb10le", "GstChildProxy", "controllable", "require-zero-copy"})
        EXPECT_THAT(help, HasSubstr(words));
    EXPECT_THAT(shell(bare + "! gst-launch-1.0 videotestsrc ! clumenfilter ! fakesink"),
                HasSubstr("pocl-opencl-icd"));
}

TEST_F(Launch, TheRegistryNoticesLoadableHandlersComeAndGo) {
    const std::string printed = shell(R"(
        export GST_REGISTRY=$PWD/registry.bin GST_PLUGIN_SYSTEM_PATH=
        plugin=$CLUMEN_PLUGIN_PATH/handlers.so
        has() { gst-inspect-1.0 clumentotal >/dev/null 2>&1 && printf y || printf n; }
        has
        unset CLUMEN_PLUGIN_PATH; has
        mkdir folder; export CLUMEN_PLUGIN_PATH=$PWD/folder; has
        cp "$plugin" folder; has
        rm folder/*; has
        CLUMEN_PLUGIN_PATH=$plugin; has)");
    EXPECT_EQ(printed, "ynnyny");
}

// With no CHILD::PROPERTY, as the parser of GStreamer 1.22.0 leaks the child of any element.
TEST_F(Launch, LeaksNothing) {
    const std::string tracer =
        "GST_TRACERS=leaks GST_DEBUG=GST_TRACER:7 G_DEBUG=fatal-criticals gst-launch-1.0 -q ";
    const std::string source = formatted("videotestsrc num-buffers=20 ! {} ! ", Rig::gray_caps());
    const std::string printed =
        shell(tracer + source +
              "clumenfilter pipeline='total name=t ! time-shift frames=1' ! queue ! "
              "clumensteer tone=on ! clumenscale ! video/x-raw,width=8 ! fakesink; ! " +
              tracer + source + "clumenfilter pipeline=oops ! fakesink; ! " + tracer + source +
              "clumendemosaic ! fakesink; ! " + tracer + source + "clumensteer throw=true ! fakesink");
    EXPECT_THAT(printed, HasSubstr("object-alive.class")) << "the tracer did not run";
    EXPECT_THAT(printed, Not(HasSubstr(leak)));
}

TEST_F(Launch, SeveralInputsLeakNothingHoweverTheyEnd) {
    const auto launch = [](const std::string& first, const std::string& second) {
        return formatted(
            "GST_TRACERS=leaks GST_DEBUG=GST_TRACER:7 G_DEBUG=fatal-criticals gst-launch-1.0 -q "
            "clumenplus name=it ! fakesink videotestsrc {0} ! {2} ! it.sink_0 videotestsrc {1} ! {2} ! "
            "it.sink_1",
            first, second, Rig::gray_caps());
    };
    const std::string printed =
        shell(launch("num-buffers=9", "") + "; " + launch("num-buffers=9", "num-buffers=2") + "; " +
              launch("is-live=1 num-buffers=5", "is-live=1") + "; ! " + launch("", "num-buffers=0"));
    EXPECT_THAT(printed, HasSubstr("the input at sink_1 ended before its first frame"));
    EXPECT_THAT(printed, Not(HasSubstr(leak)));
}

TEST_F(Launch, LogsEachRouteOnce) {
    EXPECT_EQ(shell(formatted("GST_DEBUG=clumen:4 gst-launch-1.0 -q videotestsrc num-buffers=3 ! {} ! "
                              "clumenfilter ! fakesink 2>&1 | grep -o '[a-z]* route: system'",
                              Rig::gray_caps())),
              "input route: system\noutput route: system\n");
}

TEST_F(LaunchOnRealData, ASensorDumpComesOutAsFromTheCommand) {
    shell(R"(
        raw=data/raw/outdoor2_2592x1536_grbg8.raw
        clumen run -i $raw --size 2592x1536 --format grbg8 -p 'isp black-level.level=12.5' --out-format nv12 -o command.yuv
        gst-launch-1.0 -q filesrc location=$raw blocksize=3981312 \
            ! video/x-bayer,format=grbg,width=2592,height=1536,framerate=30/1 \
            ! clumenisp black-level--level=12.5 ! video/x-raw,format=NV12 ! filesink location=element.yuv
        cmp command.yuv element.yuv)");
}

#ifdef HAVE_FFMPEG
TEST_F(LaunchOnRealData, AnMp4IsDecodedFilteredAndEncoded) {
    const std::string printed = shell(R"(
        clip=data/video/shaky_walk_640x360.mp4
        chain='scale width=320 ! sharpen amount=0.6'
        clumen run -i $clip -p "$chain" -o command.yuv
        GST_TRACERS=leaks GST_DEBUG=GST_TRACER:7 gst-launch-1.0 -q filesrc location=$clip ! qtdemux ! avdec_h264 \
            ! clumenfilter pipeline="$chain" ! tee name=t ! queue ! filesink location=element.yuv \
            t. ! queue ! jpegenc ! matroskamux ! filesink location=out.mkv
        cmp command.yuv element.yuv
        clumen run -i out.mkv -o decoded.yuv
        echo frames: $(($(wc -c <decoded.yuv) / (320 * 180 * 3 / 2))))");
    EXPECT_THAT(printed, HasSubstr("frames: 246"));
    EXPECT_THAT(printed, Not(HasSubstr(leak)));
}
#endif

}  // namespace
}  // namespace clumen::test

// Exposure, gain and focus, against what the stand-in's sensor really had.
#include <clumen/base/text.h>

#include "tests/camera/rig.h"

namespace clumen::test {
namespace {

class Controls : public Rig {
protected:
    /// Asks for new settings now and then, and checks what every frame says. Returns the frames that had
    /// the exposure of one request and the gain of another.
    static int steer(const io::InputOptions& options) {
        const auto reader = io::open_reader(raw_camera, options);
        int torn = 0;
        int requests = 0;
        for (int index = 0; index < 60; ++index) {
            const Frame frame = *reader->read();
            EXPECT_TRUE(same_settings(frame.capture.settings, true_settings(frame)))
                << "frame " << number_of(frame);
            // Request N is for 100 + N lines, gain code N and focus code N.
            const int64_t had = truth_of(frame, fake::Lines) - 100;
            torn += truth_of(frame, fake::GainCode) != had || truth_of(frame, fake::FocusCode) != had;
            if (had == requests) {
                ++requests;
                frame.capture.control->request(
                    {(100.2 + requests) / 30000, 256.0 / (256 - requests), requests / 1000.0});
            }
        }
        EXPECT_GE(requests, 5);
        return torn;
    }

    static SensorLimits limits_of(const std::string& path, const io::InputOptions& options) {
        return io::open_reader(path, options)->read()->capture.control->limits();
    }
};

TEST_F(Controls, LandOnOneFrameWithOrWithoutStartEvents) {
    for (const char* scene : {"", "no-events", "wrap"}) {
        fake::reset(scene);
        EXPECT_EQ(steer({}), 0) << scene;
    }
}

TEST_F(Controls, FramesTellTheTruthAfterDrops) {
    std::string scene;
    for (int frame = 4; frame < 100; frame += 3) scene += formatted("lose={} ", frame);
    for (const char* events : {"", "no-events"}) {
        fake::reset(scene + events);
        steer({});
    }
}

TEST_F(Controls, AnUnknownSensorIsDescribedByTheUser) {
    fake::reset("sensor=acme9 gain-delay=3 no-pixel-rate");
    Frame frame = read_all(raw_camera, {}, {.frames = 1})[0];
    EXPECT_THAT(warnings(),
                ElementsAre(HasSubstr("line-time="), HasSubstr("acme9 10-0010's gain law is unknown")));
    EXPECT_TRUE(same_settings(frame.capture.settings, {.focus = 0}));
    EXPECT_FALSE(frame.format().sensor.black_level);

    const auto options = camera_options(
        {"gain-law=reciprocal:256", "gain-delay=3", "black-level=60.5", "line-time=33.33333333"});
    EXPECT_EQ(steer(options), 0);
    EXPECT_THAT(*io::open_reader(raw_camera, options)->info().format.sensor.black_level, testing::Each(60.5));
    EXPECT_EQ(warnings().size(), 2U);
}

TEST_F(Controls, TheRateSetsTheBlankingAndSoTheLongestExposure) {
    EXPECT_TRUE(same_settings(limits_of(raw_camera, {}).least, {1.0 / 30000, 1, 0}));
    EXPECT_TRUE(same_settings(limits_of(raw_camera, {}).most, {996.0 / 30000, 256.0 / 24, 1}));
    EXPECT_TRUE(
        same_settings(limits_of(raw_camera, {.rate = Rational{60, 1}}).most, {496.0 / 30000, 256.0 / 24, 1}));
    EXPECT_THAT(milliseconds_of(read_all(raw_camera, {.rate = Rational{10, 1}}, {.frames = 3})),
                ElementsAre(0, 100, 200));
    EXPECT_TRUE(fails(
        [] {
            io::open_reader(raw_camera, {.rate = Rational{500, 1}});
        },
        {"cannot give 500 frames/s", "nearest that it can is 120"}, ErrorCode::Unsupported));
}

TEST_F(Controls, RequestsAreClampedAndNotWrittenTwice) {
    const auto reader = io::open_reader(raw_camera, {});
    Frame frame;
    for (int index = 0; index < 20; ++index) {
        frame = *reader->read();
        frame.capture.control->request({1e30, -1, NAN});
    }
    EXPECT_TRUE(same_settings(true_settings(frame), {996.0 / 30000, 1, 0}));
    EXPECT_EQ(fake::Inspection()->subdevice(1).controls.at(V4L2_CID_EXPOSURE).writes, 1);
}

TEST_F(Controls, AWebcamControlsItselfUntilAskedAndAgainAfterwards) {
    const auto value = [](uint32_t id) { return fake::Inspection()->video(0).controls.at(id).value; };
    auto reader = io::open_reader(webcam, {});
    Frame frame = *reader->read();
    const Ref<SensorControl> control = frame.capture.control;
    EXPECT_TRUE(same_settings(frame.capture.settings, {}));
    EXPECT_TRUE(same_settings(control->limits().most, {.exposure = 1.0 / 30, .focus = 1}));
    EXPECT_EQ(value(V4L2_CID_EXPOSURE_AUTO), V4L2_EXPOSURE_APERTURE_PRIORITY);

    control->request({.exposure = 0.01002, .focus = 0.5});
    for (int index = 0; index < 12; ++index) frame = *reader->read();
    EXPECT_TRUE(same_settings(frame.capture.settings, {.exposure = 0.01, .focus = 0.5}));
    EXPECT_EQ(value(V4L2_CID_EXPOSURE_ABSOLUTE), 100);
    EXPECT_EQ(value(V4L2_CID_FOCUS_ABSOLUTE), 125);
    EXPECT_EQ(value(V4L2_CID_FOCUS_AUTO), 0);

    reader.reset();
    control->request({.exposure = 0.02});
    EXPECT_EQ(value(V4L2_CID_EXPOSURE_AUTO), V4L2_EXPOSURE_APERTURE_PRIORITY);
    EXPECT_EQ(value(V4L2_CID_FOCUS_AUTO), 1);
}

TEST_F(Controls, TheSensorMayBeNamedOrLeftOut) {
    EXPECT_TRUE(fails([] { io::open_reader(raw_camera, {.camera = {.sensor = "ov5647"}}); },
                      {R"(-l '"imx219 10-0010":0->"csi":0[0],"ov5647 11-0036":0->"csi":0[1]')"},
                      ErrorCode::Io));
    for (const char* sensor : {"imx219", "/dev/v4l-subdev1"})
        EXPECT_EQ(limits_of(raw_camera, {.camera = {.sensor = sensor}}).most.focus, 1);
    EXPECT_FALSE(io::open_reader(raw_camera, {.camera = {.sensor = "none"}})->read()->capture.control);

    // The grabber is in no graph, so only files can name its sensor and lens.
    const io::CameraOptions named{"", "/dev/v4l-subdev3", {"lens=/dev/v4l-subdev2", "gain-law=linear:16"}};
    EXPECT_TRUE(same_settings(limits_of(grabber, {.camera = named}).most, {996.0 / 30000, 14.5, 1}));
}

TEST(GainLaw, GoesBothWays) {
    using v4l2::SensorModel;
    for (const auto& [sensor, code, factor] :
         {std::tuple("imx219 10-0010", 128, 2.0), std::tuple("imx708_wide", 960, 16.0),
          std::tuple("m00_b_ov5647 1-0036", 40, 2.5), std::tuple("IMX290", 100, 31.6227766)}) {
        const v4l2::GainLaw law = *SensorModel::of(sensor).gain_law;
        EXPECT_NEAR(law.factor(code), factor, 1e-6) << sensor;
        EXPECT_NEAR(law.code(factor), code, 1e-6) << sensor;
    }
}

}  // namespace
}  // namespace clumen::test

// `stabilize` from the log of a camera that turns, with a rolling shutter.
#include <clumen/base/text.h>

#include "modules/lens/rig_file.h"
#include "tests/stabilize/film.h"

namespace clumen::test {
namespace {

using lens::Vec3;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double focal = 150;
constexpr double readout = 0.025;
/// On the log's clock: when the first frame's first row is read.
constexpr double log_start = 5000;
constexpr double first_frame = log_start + 0.731;

/// How far the camera has turned about its own axes, in radians.
Vec3 attitude(double time) {
    const double t = time - first_frame;
    return {0.007 * std::sin(31 * t) + 0.006 * std::sin(11.3 * t * (1 + 0.2 * t)),
            0.01 * std::sin(23 * t + 1) + 0.005 * std::sin(47 * t),
            0.008 * std::sin(17 * t + 2) + 0.003 * std::sin(39 * t)};
}

/// Through a plain lens, or an equidistant fisheye. The world is the sphere's own plain or fisheye picture.
Camera turning(bool fisheye = false) {
    return [=](int n, Vec2 pixel) {
        const double angle = length(pixel) / focal;
        Vec3 ray{pixel.x, pixel.y, fisheye ? length(pixel) / std::tan(angle) : focal};
        ray =
            ray + cross(attitude(first_frame + n / 30.0 + readout * (pixel.y / film_size.height + 0.5)), ray);
        const double across = std::hypot(ray.x, ray.y);
        return Vec2{ray.x, ray.y} * (focal * (fisheye ? std::atan2(across, ray.z) / across : 1 / ray.z));
    };
}

class GyroClip : public testing::Test {
protected:
    static const std::vector<Frame>& frames() {
        static const std::vector<Frame> all = film(45, turning());
        return all;
    }

    /// With a bias, and mounted so that the camera's axes are its z, -x and -y.
    std::string stabilize(double unit = 1, double seconds = 3) const {
        std::string text;
        for (int i = 0; i < 400 * seconds; ++i) {
            const double time = log_start + i / 400.0;
            const Vec3 rate =
                ((attitude(time + 1e-4) - attitude(time - 1e-4)) * 5e3 + Vec3{0.002, 0.002, 0.002}) *
                (1 / unit);
            text += formatted("{},{},{},{}\n", time, -rate.y, -rate.z, rate.x);
        }
        return "stabilize crop=0.12 gyro=" + folder.write("gyro.csv", text);
    }

    std::string frame_times(int count) const {
        std::string text;
        for (int n = 0; n < count; ++n) text += formatted("{}\n", first_frame + n / 30.0);
        return " frame-times=" + folder.write("times.txt", text);
    }

    const std::string known =
        formatted(" gyro-axes=z,-x,-y fov={}", 2 * lens::degrees(std::atan(film_size.width / 2.0 / focal)));
    TemporaryFolder folder;
};

TEST_F(GyroClip, SteadiesFromTheLogAloneAndStraightensTheRows) {
    const std::string given = stabilize() + known + frame_times(45);
    const Pipeline pipeline(context(), given + " gyro-offset=0");
    for (const PlanSummary::Step& step : pipeline.explain({frames()[0].format()}).steps)
        EXPECT_NE(step.name, "track");

    const auto out = run_clip(given + " gyro-offset=0 readout=0.025", frames());
    EXPECT_GT(jitter(frames()), 1.2);
    EXPECT_LT(jitter(out), 0.08);
    EXPECT_GT(jitter(run_clip(given + " gyro-offset=0.0125", frames())), 0.2)
        << "with the shutter left rolling";
    EXPECT_TRUE(no_empty_border(out));
}

TEST_F(GyroClip, FindsTheOffsetAxesUnitsLensAndReadoutByItself) {
    const auto out = run_clip(stabilize(lens::radians(1)), frames());
    const Metadata& found = out.back().metadata;
    EXPECT_THAT(found.at("stabilize.gyro-axes"), ElementsAre(3, -1, -2));
    EXPECT_NEAR(found.at("stabilize.gyro-offset")[0], first_frame - log_start, 0.002);
    EXPECT_NEAR(found.at("stabilize.focal")[0], focal, 6);
    EXPECT_NEAR(found.at("stabilize.readout")[0], readout, 0.004);
    EXPECT_LT(jitter(out), 0.2);
}

TEST_F(GyroClip, FindsItsPlaceAfterASeek) {
    const std::vector<Frame> later(frames().begin() + 20, frames().end());
    EXPECT_LT(jitter(run_clip(stabilize() + known + frame_times(45) + " gyro-offset=0 readout=0.025", later)),
              0.08);
}

TEST_F(GyroClip, TenFramesInGiveTenOutWithTheirTimes) {
    const std::vector<Frame> in(frames().begin(), frames().begin() + 10);
    // With everything given, and with all of it still to be found when the stream ends.
    for (const std::string& more : {known + frame_times(45) + " gyro-offset=0 readout=0.025", std::string()})
        EXPECT_TRUE(same_times(run_clip(stabilize() + more, in), in)) << more;
}

TEST_F(GyroClip, TurnsAFisheyeThroughItsCalibration) {
    const auto [width, height] = film_size;
    const lens::Rig rig{
        {{.name = "wide", .lens = lens::Lens::equidistant(width, height, lens::degrees(400 / focal), 400)}}};
    const std::string description = stabilize() + " gyro-axes=z,-x,-y gyro-offset=0.731 readout=0.025 rig=" +
                                    folder.write("rig.json", write_rig(rig));
    EXPECT_LT(jitter(run_clip(description, film(20, turning(true)))), 0.08);
    EXPECT_EQ(Pipeline::files(description).size(), 2U);
}

TEST_F(GyroClip, TracksThePictureWhereTheLogEndsOrDoesNotMatch) {
    const CapturedLog log;
    EXPECT_LT(jitter(run_clip(stabilize(1, 1.6), frames())), 0.5);
    EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(HasSubstr("does not reach the frame at 0.8")));

    const auto out = run_clip(stabilize(), film(80, handheld(2)));
    EXPECT_LT(jitter(out), 0.12);
    EXPECT_THAT(log.messages(LogLevel::Warning).back(), HasSubstr("does not match the picture"));
}

TEST_F(GyroClip, RefusesWhatCannotWork) {
    EXPECT_TRUE(fails([] { Pipeline::parse("stabilize gyro-axes=x,y,z"); }, {"gyro-axes", "gyro="}));
    EXPECT_TRUE(fails([] { Pipeline::parse("stabilize gyro=a fov=60 rig=b"); }, {"not both"}));
    EXPECT_TRUE(
        fails([] { run_clip("stabilize gyro=/no/such.csv", frames()); }, {"/no/such.csv"}, ErrorCode::Io));
    EXPECT_TRUE(fails([&] { run_clip(stabilize() + frame_times(9), frames()); }, {"only 9 frames"},
                      ErrorCode::BadData));
    EXPECT_TRUE(fails([&] { run_clip(stabilize() + known + " gyro-offset=7", frames()); },
                      {"gyro.csv", "check gyro-offset"}, ErrorCode::BadData));
}

}  // namespace
}  // namespace clumen::test

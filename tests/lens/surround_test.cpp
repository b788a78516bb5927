// `surround` on four cameras that look at a painted ground.
#include <clumen/base/files.h>

#include "modules/lens/rig_file.h"
#include "tests/lens/lenses.h"
#include "tests/support/run.h"

namespace clumen::test {
namespace {

using namespace lens;
using Paint = std::function<double(int channel, Vec3 point)>;

/// Y, U and V as full-range codes.
double ground(int channel, Vec3 point) {
    if (channel == 0) return 110 + 35 * std::sin(2 * point.x) + 25 * std::cos(1.5 * point.z + 1);
    return 128 + 12 * std::sin(channel == 1 ? point.z : point.x + 2);
}

Camera mounted(const std::string& name, int input, Angles angles, Vec3 position) {
    return {name, input, Lens::equidistant(321, 321, 200, 321), {}, Rotation::from_angles(angles), position};
}

class Surround : public testing::Test {
protected:
    Surround() { replace_file(file, write_rig(rig)); }

    std::vector<Frame> frames(const std::vector<Paint>& paints = {ground, ground, ground, ground}) const {
        std::vector<Frame> all;
        all.reserve(rig.cameras.size());
        for (const Camera& camera : rig.cameras)
            all.push_back(paint(shape, [&](int channel, int x, int y) {
                const auto way =
                    camera.unproject(channel == 0 ? Vec2{1.0 * x, 1.0 * y} : Vec2{2.0 * x, 2 * y + 0.5});
                if (!way || way->y < 0.01) return 128.0;
                return std::round(
                    paints[camera.input](channel, camera.position + *way * (-camera.position.y / way->y)));
            }));
        return all;
    }

    std::vector<ref::Codes> views(const std::string& parameters, const std::vector<std::vector<Frame>>& sets,
                                  const Schedule& schedule = {}) const {
        Pipeline pipeline(
            context(),
            "surround width=201 height=255 span=8 vehicle=-1,-2.2,1,2.2 rig=" + file + " " + parameters,
            {.schedule = schedule});
        pipeline.configure(std::vector(4, shape));
        for (const auto& set : sets) pipeline.push(set);
        std::vector<ref::Codes> results;
        for (const Frame& frame : pipeline.drain()) results.push_back(ref::read_codes(frame));
        return results;
    }

    /// The worst difference from `ground`, scaled by `gain`, where `point_at` is clear of the vehicle and
    /// near.
    static double worst_miss(const ref::Codes& view, const std::function<Vec3(double, double)>& point_at,
                             double gain = 1) {
        double worst = 0;
        int checked = 0;
        for (int channel = 0; channel < 3; ++channel)
            for (int y = 0; y < view[channel].height - 1; ++y)
                for (int x = 1; x < view[channel].width - 1; ++x) {
                    const Vec3 point = channel == 0 ? point_at(x, y) : point_at(2 * x, 2 * y + 0.5);
                    if (length(point) > 3.9 || (std::abs(point.x) < 1.4 && std::abs(point.z) < 2.6)) continue;
                    const double black = channel == 0 ? 0 : 128;
                    worst = std::max(worst, std::abs(view[channel](x, y) - black -
                                                     gain * (ground(channel, point) - black)));
                    ++checked;
                }
        EXPECT_GT(checked, 5000);
        return worst;
    }

    static Vec3 from_above(double x, double y) { return Vec3{x - 100, 0, 127 - y} * (8.0 / 201); }

    const lens::Rig rig{{mounted("front", 0, {2, -20, 3}, {0.1, -0.8, 2}),
                         mounted("back", 1, {180, -35}, {0, -1, -2}),
                         mounted("left", 2, {-88, -50}, {-0.95, -1.1, 0.7}),
                         mounted("right", 3, {91, -48, -2}, {0.95, -1.1, 0.7})}};
    const FrameFormat shape{"nv12", 321, 321, {.range = Range::Full, .siting = ChromaSiting::Left}};
    const TemporaryFolder folder;
    const std::string file = folder.path() / "rig.json";
};

TEST_F(Surround, ShowsTheGroundToScaleAndTheCarOnIt) {
    const std::vector<Frame> set = frames();
    const ref::Codes view = views("", {set}).at(0);
    EXPECT_LT(worst_miss(view, from_above), 3);
    // The windscreen is dark and the bonnet ahead of it light.
    EXPECT_LT(view[0](100, 112), 50);
    EXPECT_GT(view[0](100, 90), 200);
    EXPECT_LT(worst_miss(views("pan=90 zoom=1.25", {set}).at(0),
                         [](double x, double y) {
                             const Vec3 ahead = from_above(x, y) * 0.8;
                             return Vec3{ahead.z, 0, -ahead.x};
                         }),
              3);

    const ref::Codes unfused = views("", {set}, {.fuse = false}).at(0);
    for (int channel = 0; channel < 3; ++channel)
        EXPECT_THAT(unfused[channel].samples,
                    testing::Pointwise(testing::DoubleNear(1), view[channel].samples));
}

TEST_F(Surround, ShowsTheBowlsFloorInPerspective) {
    // Straight down from 1.4 radii, with 80 degrees across.
    const double scale = 2 * 5.6 * std::tan(radians(40)) / 8;
    const ref::Codes view = views("view=bowl tilt=-90", {frames()}).at(0);
    EXPECT_LT(worst_miss(view, [&](double x, double y) { return from_above(x, y) * scale; }), 3);
    // On the wall, the sight meets a height of 1.25 (z - 4)^2 / 4.
    const double slope = from_above(100, 2).z * scale / 5.6;
    double z = 4;
    while (5.6 - z / slope > 1.25 * (z - 4) * (z - 4) / 4) z += 1e-4;
    const Vec3 on_wall{0, z / slope - 5.6, z};
    const Vec2 pixel = rig.cameras[0].project(on_wall - rig.cameras[0].position);
    EXPECT_NEAR(view[0](100, 2), ref::read_codes(frames()[0])[0](std::lround(pixel.x), std::lround(pixel.y)),
                12);
}

TEST_F(Surround, MatchesACameraThatIsDarker) {
    const Paint dim = [](int channel, Vec3 point) {
        return std::lerp(channel == 0 ? 0.0 : 128.0, ground(channel, point), 0.7);
    };
    const std::vector<Frame> set = frames({ground, ground, dim, ground});
    EXPECT_GT(worst_miss(views("match=off", {set}).at(0), from_above), 30);
    EXPECT_LT(worst_miss(views("", {set}).at(0), from_above, std::pow(0.7, 0.25)), 3.5);
}

TEST_F(Surround, KeepsItsGainsSteadyPastAWalkerAndFollowsAnExposureStep) {
    std::vector<std::vector<Frame>> sets(3, frames());
    const Paint walker = [](int channel, Vec3 point) {
        return channel == 0 && length(point - Vec3{-2.2, 0, 3.2}) < 0.6 ? 20 : ground(channel, point);
    };
    sets.resize(15, frames({walker, ground, ground, ground}));
    const Paint bright = [](int channel, Vec3 point) {
        return std::lerp(channel == 0 ? 0.0 : 128.0, ground(channel, point), 1.15);
    };
    sets.resize(60, frames({ground, bright, ground, ground}));
    std::vector<double> ahead;
    for (const ref::Codes& view : views("", sets)) ahead.push_back(view[0](115, 40));
    for (size_t i = 1; i < ahead.size(); ++i) EXPECT_NEAR(ahead[i], ahead[i < 15 ? 0 : i - 1], 1) << i;
    EXPECT_NEAR(ahead.back(), ahead[0] * std::pow(1.15, 0.25), 1.5);
}

TEST_F(Surround, NamesWhatIsMissing) {
    const auto refused = [&](const std::string& parameters, const std::vector<FrameFormat>& inputs,
                             const std::vector<std::string>& words) {
        return fails([&] { Pipeline(context(), "surround " + parameters).explain(inputs); }, words);
    };
    EXPECT_TRUE(refused("", {shape}, {"rig="}));
    EXPECT_TRUE(refused("rig=" + file, {shape, shape, shape}, {"camera 'right' has no input"}));
    EXPECT_TRUE(
        refused("rig=" + file, {shape, {"rgb", 640, 480}, shape, shape}, {"'back'", "321x321", "640x480"}));
    EXPECT_TRUE(refused("vehicle=1,2,-1,-2 rig=" + file, std::vector(4, shape), {"left x"}));
    replace_file(file, write_rig({{mounted("front", 0, {}, {0, 0.8, 2})}}));
    EXPECT_TRUE(refused("rig=" + file, {shape}, {"'front'", "minus its height"}));
}

}  // namespace
}  // namespace clumen::test

// `dewarp` against the formulas of docs/lenses.md.
#include <clumen/base/files.h>

#include "modules/lens/rig_file.h"
#include "tests/lens/lenses.h"
#include "tests/lens/places.h"

namespace clumen::test {
namespace {

using lens::radians;

constexpr Size fisheye{401, 401};

/// Where an equidistant lens that fills `fisheye` puts a ray. Close to its rim, there is no telling.
Vec2 landing(Vec3 ray, double fov) {
    const double across = std::hypot(ray.x, ray.y);
    const double share = std::atan2(across, ray.z) / radians(fov / 2);
    if (share > 0.99) return share > 1.01 ? Vec2{-9, -9} : Vec2{0, 0};
    return Vec2{200, 200} + Vec2{ray.x, ray.y} * (200.5 * share / std::max(across, 1e-12));
}

Vec3 pitched(Vec3 ray, double angle) {
    const double c = std::cos(radians(angle));
    const double s = std::sin(radians(angle));
    return {ray.x, c * ray.y - s * ray.z, s * ray.y + c * ray.z};
}

Vec3 yawed(Vec3 ray, double angle) {
    const double c = std::cos(radians(angle));
    const double s = std::sin(radians(angle));
    return {c * ray.x + s * ray.z, ray.y, c * ray.z - s * ray.x};
}

Frame dewarped(const std::string& parameters) {
    return run("dewarp " + parameters, places_frame(fisheye.width, fisheye.height));
}

TEST(Dewarp, PansTiltsAndZoomsWithoutANewPlan) {
    const Frame input = places_frame(fisheye.width, fisheye.height);
    Pipeline pipeline(context(), "dewarp lens-fov=220 fov=90 width=321 height=241");
    pipeline.configure(input.format());
    const unsigned version = pipeline.handler("dewarp")->structure_version();
    for (const auto& view : {std::array{0.0, 0.0, 1.0}, {75.0, 0.0, 1.0}, {-40.0, 30.0, 2.5}}) {
        pipeline.set({{"dewarp", "pan", view[0]}, {"dewarp", "tilt", view[1]}, {"dewarp", "zoom", view[2]}});
        pipeline.push(input);
        EXPECT_TRUE(came_from(pipeline.pull().value(), fisheye, [&](int x, int y) {
            return landing(yawed(pitched({x - 160.0, y - 120.0, 160.5 * view[2]}, view[1]), view[0]), 220);
        }));
    }
    EXPECT_EQ(pipeline.handler("dewarp")->structure_version(), version);
}

TEST(Dewarp, UnfoldsPastAHalfTurnToAWholeSphere) {
    const Frame result = dewarped("lens-fov=230 projection=equirectangular fov=360 width=1200 height=600");
    EXPECT_TRUE(came_from(
        result, fisheye,
        [](int x, int y) {
            return landing(yawed(pitched({0, 0, 1}, (299.5 - y) * 0.3), (x - 599.5) * 0.3), 230);
        },
        when_shrunk));
}

TEST(Dewarp, UnwrapsACeilingCameraAllRound) {
    const Frame result = dewarped("mount=ceiling projection=cylindrical");
    // At the lens's own 127.6 pixels a radian, from the horizon to 55 degrees below it.
    ASSERT_EQ(result.format().width, 802);
    ASSERT_EQ(result.format().height, 182);
    const double focal = 802 / radians(360);
    EXPECT_TRUE(came_from(
        result, fisheye,
        [&](int x, int y) {
            const double below = (y - 90.5) / focal + std::tan(radians(55)) / 2;
            return landing(pitched(yawed({0, below, 1}, (x - 400.5) * 360 / 802), 90), 180);
        },
        when_shrunk));
}

TEST(Dewarp, ComposesWithOtherGeometry) {
    const Frame input = places_frame(fisheye.width + 30, fisheye.height);
    const Frame result =
        run("crop x=30 ! dewarp fov=90 width=200 height=100 ! scale width=400 method=bilinear ! flip", input);
    EXPECT_TRUE(came_from(result, {fisheye.width + 30, fisheye.height}, [](int x, int y) {
        return landing({199.5 - x, y - 99.5, 200}, 180) + Vec2{30, 0};
    }));
}

TEST(Dewarp, PutsChromaWhereItsSitingSays) {
    // U holds the x of its samples and V their y, which for this siting are 2 x and 2 y + 0.5.
    const FrameFormat shape{
        "i420p10", fisheye.width, fisheye.height, {.range = Range::Full, .siting = ChromaSiting::Left}};
    const Frame input = paint(shape, [](int channel, int x, int y) {
        return channel == 1 ? 300 + 10 * (x - 70) : channel == 2 ? 300 + 10 * (y - 70) + 2 : 500;
    });
    for (const std::string method : {"bilinear", "bicubic"}) {
        const Frame result = run("dewarp fov=20 pan=5 roll=90 width=67 height=35 method=" + method, input);
        const ref::Codes codes = ref::read_codes(result);
        for (int y = 0; y < 18; ++y)
            for (int x = 0; x < 34; ++x) {
                const Vec2 want =
                    landing(yawed({17 - (2 * y + 0.5), 2 * x - 33.0, 33.5 / std::tan(radians(10))}, 5), 180);
                ASSERT_NEAR(codes[1](x, y), 300 + 5 * (want.x - 140), 0.9) << method;
                ASSERT_NEAR(codes[2](x, y), 299.5 + 5 * (want.y - 140), 0.9) << method;
            }
    }
}

TEST(Dewarp, GivesTheSamePictureUnfused) {
    const Frame input = paint(
        {"nv12", 131, 97},
        [](int channel, int x, int y) { return 128 + 90 * std::sin(0.2 * x + 0.3 * y + channel); }, 3);
    const std::string chain = "dewarp tilt=10 fov=100";
    EXPECT_TRUE(same_pixels(run(chain, input), run(chain, input, {}, {.fuse = false}), {1}));
}

TEST(Dewarp, TakesOneCameraOfASharedFrameAtAnotherSize) {
    const TemporaryFolder folder;
    const std::string file = folder.path() / "rig.json";
    const Lens lens = Lens::equidistant(802, 802, 200, 802);
    replace_file(file, lens::write_rig({{{"front", 0, lens, {{1604, 802, 0, 0}}},
                                         {"back", 0, lens, {{1604, 802, 802, 0}}}}}));
    const Frame input = places_frame(802, 401);
    EXPECT_TRUE(came_from(run("dewarp camera=back fov=90 rig=" + file, input), {802, 401}, [](int x, int y) {
        return landing({x - 200.0, y - 200.0, 200.5}, 200) + Vec2{401, 0};
    }));

    EXPECT_TRUE(fails([&] { run("dewarp rig=" + file, input); }, {"camera=", "front, back"}));
    EXPECT_TRUE(fails([&] { run("dewarp camera=bak rig=" + file, input); }, {"no camera 'bak'", "'back'"}));
    EXPECT_TRUE(fails([&] { dewarped("camera=back rig=" + file); }, {"'back'", "1604x802", "401x401"}));
    EXPECT_THAT(Pipeline::files("dewarp rig=" + file), testing::ElementsAre(file));
}

TEST(Dewarp, RefusesWhatContradictsItself) {
    EXPECT_TRUE(fails([] { dewarped("fov=180"); }, {"under 180", "lens-fov"}));
    EXPECT_TRUE(fails([] { dewarped("rig=a.json lens-fov=190"); }, {"not both"}));
    EXPECT_TRUE(fails([] { dewarped("camera=front"); }, {"rig="}));
    EXPECT_TRUE(fails([] { dewarped("camera-matrix=0,100,5,5"); }, {"above 0"}));
    EXPECT_TRUE(fails([] { dewarped("rig=absent.yaml"); }, {"absent.yaml"}, ErrorCode::Io));
}

}  // namespace
}  // namespace clumen::test

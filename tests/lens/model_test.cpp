// Lenses and rotations, on the host and on the device.
#include <cstring>

#include "modules/lens/rig.h"
#include "tests/compiler/custom.h"
#include "tests/lens/lenses.h"

namespace clumen::test {
namespace {

using namespace lens;

TEST(Rotation, YawsRightPitchesUpAndRollsClockwise) {
    EXPECT_LT(length(Rotation::from_angles({.yaw = 90}) * Vec3{0, 0, 1} - Vec3{1, 0, 0}), 1e-12);
    EXPECT_LT(length(Rotation::from_angles({.pitch = 90}) * Vec3{0, 0, 1} - Vec3{0, -1, 0}), 1e-12);
    EXPECT_LT(length(Rotation::from_angles({.roll = 90}) * Vec3{0, -1, 0} - Vec3{1, 0, 0}), 1e-12);
    // Pitch is about the camera's own axis, after yaw.
    EXPECT_LT(length(Rotation::from_angles({90, -30, 70}) * Vec3{0, 0, 2} - Vec3{std::sqrt(3), 1, 0}), 1e-12);
}

TEST(Rotation, SurvivesEachOfItsForms) {
    for (const Angles angles :
         {Angles{}, {20, -35, 110}, {180, 0, 0}, {-179.9999, 1e-5, 0}, {40, -90, 25}, {0, 90, 180}}) {
        const Rotation rotation = Rotation::from_angles(angles);
        for (const Rotation& again :
             {Rotation::from_angles(rotation.angles()), Rotation::from_vector(rotation.vector()),
              Rotation::from_axes(rotation * Vec3{2, 0.1, 0}, rotation * Vec3{0.2, 4, 0})})
            for (int i = 0; i < 9; ++i)
                EXPECT_NEAR(again.matrix.m[i], rotation.matrix.m[i], 1e-9) << angles.yaw;
    }
}

TEST(Lens, UnprojectsWhatItProjects) {
    for (const Lens& lens : every_lens()) {
        int seen = 0;
        for (int yaw = -120; yaw <= 120; yaw += 5)
            for (int pitch = -80; pitch <= 80; pitch += 8) {
                const Vec3 ray = Rotation::from_angles({1.0 * yaw, 1.0 * pitch}) * Vec3{0, 0, 3};
                if (!lens.sees(ray)) continue;
                ++seen;
                EXPECT_LT(angle_between(lens.unproject(lens.project(ray)).value(), ray), 1e-8);
            }
        EXPECT_GT(seen, 80);
    }
}

TEST(Lens, SeesPastARightAngleAndStopsAtItsLimit) {
    const Lens lens = Lens::equidistant(400, 400, 200, 400);
    const auto ray = [](double yaw) { return Rotation::from_angles({yaw}) * Vec3{0, 0, 1}; };
    EXPECT_NEAR(lens.project(ray(99)).x, 199.5 + 198, 1e-9);
    EXPECT_TRUE(lens.sees(ray(99)));
    EXPECT_FALSE(lens.sees(Rotation::from_angles({.roll = 45}) * ray(101)));
    EXPECT_FALSE(lens.unproject({0, 0}));
    EXPECT_FALSE(Lens::rectilinear(400, 400, 90).sees({0, 0, -1}));
}

TEST(Lens, KnowsWhereItsDistortionFoldsBack) {
    Lens lens = Lens::rectilinear(640, 480, 60);
    lens.distortion[0] = -1.0 / 3;  // r - r^3 / 3 peaks at r = 1.
    EXPECT_NEAR(lens.widest_fov(), 90, 0.5);
}

TEST(Lens, KeepsThePicturesEdgesWhenRescaled) {
    for (const Lens& lens : every_lens()) {
        const Lens half = lens.rescaled(320, 240);
        EXPECT_LT(angle_between(half.unproject({80, 50}).value(), lens.unproject({160.5, 100.5}).value()),
                  1e-9);
    }
    EXPECT_NEAR(ocam_lens().pixels_per_radian().x, 140, 0.01);
}

TEST(Lens, LandsOnTheDeviceWhereItDoesOnTheHost) {
    const std::string code = R"(#include "geometry/lens.cl"
        INLINE floatv4 sweep(floatv4 in, Here at, Coefficients k) {
            const floatv2 yaw = sincosv(to_floatv(at.x) * 0.11f - 4.0f), pitch = sincosv((floatv)(at.y * 0.09f - 1.5f));
            const LensPlace place = camera_project((floatv3){yaw.x * pitch.y, pitch.x, yaw.y * pitch.y}, k);
            return (floatv4){place.x, place.y, place.angle, place.seen ? (floatv)1.0f : (floatv)0.0f};
        })";
    for (const Lens& lens : every_lens()) {
        const Camera camera{
            .lens = lens, .shared = {{1400, 500, 700, 10}}, .rotation = Rotation::from_angles({30, -10, 5})};
        const Registry registry = with_custom([&](Graph& graph, Picture picture) {
            Stage stage = stage_of("sweep", code, {Operand::point(picture.all_planes())});
            stage.outputs = 4;
            stage.coefficients = Coefficients::fixed(camera.coefficients());
            picture.set_all_planes(graph.add(std::move(stage)));
            return picture;
        });
        const Frame result = run("custom", random_frame({"rgbaf32", 67, 35}), {}, {}, registry);
        for (int y = 0; y < 35; ++y)
            for (int x = 0; x < 67; ++x) {
                std::array<float, 4> got{};
                std::memcpy(got.data(), result.row(0, y) + sizeof got * x, sizeof got);
                const Vec3 direction =
                    Rotation::from_angles({degrees(x * 0.11 - 4), degrees(1.5 - y * 0.09)}) * Vec3{0, 0, 1};
                const Vec3 ray = camera.rotation.inverse() * direction;
                ASSERT_NEAR(got[2], off_axis(ray), 2e-6);
                ASSERT_EQ(got[3], lens.sees(ray));
                if (!lens.sees(ray)) continue;
                ASSERT_LT(length(Vec2{got[0], got[1]} - camera.project(direction)), 0.002);
            }
    }
}

}  // namespace
}  // namespace clumen::test

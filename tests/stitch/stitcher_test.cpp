// What the host finds: alignment, and seams over time. No device is needed.
#include "modules/stitch/stitcher.h"

#include "tests/stitch/rigs.h"
#include "tests/support/fixtures.h"

namespace clumen::test {
namespace {

using namespace stitching;

/// A dual-fisheye frame's green, as a stitcher takes it.
class Shot {
public:
    Shot(const ref::World& world, const Cameras& cameras) {
        const ref::Plane green = ref::photograph(world, cameras).planes[1];
        samples_.assign(green.samples.begin(), green.samples.end());
    }

    void show(Stitcher& stitcher, int64_t first, int count = 1) const {
        for (int64_t frame = first; frame < first + count; ++frame)
            stitcher.advance(frame, {SmallPicture{SmallPlane{samples_, 800, 400}}});
    }

private:
    std::vector<float> samples_;
};

Stitcher dual_stitcher(const Stitcher::Options& options = {}) {
    return {dual_fisheye(800, 400, 200), options};
}

double misalignment(const Stitcher& stitcher, const Cameras& truth) {
    return worst_angle(corrected(stitcher.rig(), stitcher.layout().correction), truth);
}

Cameras noisy(Cameras cameras, unsigned seed) {
    for (ref::SphereCamera& camera : cameras) {
        camera.noise = 0.03;
        camera.noise_seed = 2 * seed + (camera.yaw != 0);
    }
    return cameras;
}

/// Two lenses 6 cm apart.
Cameras pair_with_parallax() {
    return {{.ahead = 0.03}, {.yaw = 180, .ahead = 0.03}};
}

/// A metre to the right, `degrees` ahead of the seam and `radius` degrees in size.
ref::World::Ball ball_at(double degrees, double radius) {
    return {{std::cos(degrees * degree), 0, std::sin(degrees * degree)}, std::sin(radius * degree)};
}

/// How many degrees ahead of the lenses' plane the seam runs on the right, and the shift there.
std::pair<double, double> seam_on_the_right(const Stitcher& stitcher) {
    const Seam& seam = stitcher.seams().at(0);
    int knot = 0;
    const auto rightness = [&](int at) { return seam.direction((at + 0.5) * knot_columns, middle_row).x; };
    for (int at = 0; at < seam.knots; ++at)
        if (rightness(at) > rightness(knot)) knot = at;
    const Knot& found = stitcher.layout().courses[0][knot];
    return {(found.row - middle_row) * strip_step / degree, found.across * strip_step / degree};
}

TEST(StitchAlignment, FindsPosesCentresAndFieldsOfViewInOneFrame) {
    const std::vector<Cameras> rigs{
        crooked_pair(),
        {{}, {.yaw = 184, .pitch = -2.5, .roll = 4}},
        {{.fov = 195.5}, {.fov = 195.5, .yaw = 181, .roll = 1}},
        {{.fov = 204}, {.fov = 204, .yaw = 179, .pitch = 1}},
        {{}, {.yaw = 182, .shift_x = 4, .shift_y = -3}},
        {{.shift_x = -2, .shift_y = 3}, {.yaw = 181, .shift_x = 3, .shift_y = 2, .gains = {0.7, 0.7, 0.7}}},
        noisy(crooked_pair(), 1)};
    for (unsigned seed = 0; const Cameras& truth : rigs) {
        Stitcher stitcher = dual_stitcher();
        ASSERT_GT(misalignment(stitcher, truth), 1.5);
        Shot({.seed = ++seed}, truth).show(stitcher, 0);
        EXPECT_LT(misalignment(stitcher, truth), 0.15) << "rig " << seed;
    }
}

TEST(StitchAlignment, FindsAFieldOfViewThatIsNotGiven) {
    for (const double fov : {188, 218}) {
        const Cameras truth{{.fov = fov}, {.fov = fov, .yaw = 181, .roll = 1}};
        Stitcher stitcher = dual_stitcher({.any_fov = true});
        Shot({}, truth).show(stitcher, 0);
        EXPECT_LT(misalignment(stitcher, truth), 0.2) << fov;
    }
}

TEST(StitchAlignment, StartsAgainWhenAFadeInShowsMore) {
    // No review would follow so great a change so soon.
    Cameras dim = crooked_pair();
    dim[1].roll += 3;
    for (ref::SphereCamera& camera : dim) camera.gains = {0.4, 0.4, 0.4};
    Stitcher stitcher = dual_stitcher();
    Shot({}, dim).show(stitcher, 0, 4);
    ASSERT_GT(misalignment(stitcher, crooked_pair()), 2);
    Shot({}, crooked_pair()).show(stitcher, 4, 40);
    EXPECT_LT(misalignment(stitcher, crooked_pair()), 0.15);
}

TEST(StitchAlignment, FollowsWhatIsFarAndNotWhatIsNear) {
    Stitcher stitcher = dual_stitcher();
    Shot({.ball = ball_at(0, 30)}, pair_with_parallax()).show(stitcher, 0);
    EXPECT_LT(misalignment(stitcher, pair_with_parallax()), 0.15);
    // The ball's near side is half a metre away.
    EXPECT_NEAR(seam_on_the_right(stitcher).second, 2 * std::atan(0.03 / 0.5) / degree, 0.4);
}

TEST(StitchAlignment, WaitsForDetailAndThenEasesIn) {
    Stitcher stitcher = dual_stitcher();
    const CapturedLog log;
    Shot({.contrast = 0}, noisy(crooked_pair(), 1)).show(stitcher, 0, 20);
    EXPECT_THAT(log.messages(LogLevel::Warning),
                testing::ElementsAre(testing::HasSubstr("too little matches")));
    EXPECT_TRUE(stitcher.layout().correction.empty());
    EXPECT_LT(std::ranges::max(stitcher.layout().courses[0], {}, &Knot::across).across * strip_step,
              1 * degree);

    const Shot lit({}, crooked_pair());
    double last = misalignment(stitcher, crooked_pair());
    for (int frame = 20; frame < 70; ++frame) {
        lit.show(stitcher, frame);
        const double now = misalignment(stitcher, crooked_pair());
        EXPECT_LT(last - now, 0.5) << frame;
        last = now;
    }
    EXPECT_LT(last, 0.1);
}

TEST(StitchAlignment, FollowsALensThatIsKnocked) {
    Stitcher stitcher = dual_stitcher();
    Cameras truth = crooked_pair();
    Shot({}, truth).show(stitcher, 0, 8);
    truth[1].roll += 0.8;
    Shot({}, truth).show(stitcher, 8, 300);
    EXPECT_LT(misalignment(stitcher, truth), 0.1);
}

TEST(StitchSeam, HoldsStillInNoise) {
    Stitcher stitcher = dual_stitcher();
    std::vector<Shot> shots;
    shots.reserve(3);
    for (unsigned seed = 0; seed < 3; ++seed)
        shots.emplace_back(ref::World{.ball = ball_at(1, 4)}, noisy(pair_with_parallax(), seed));
    shots[0].show(stitcher, 0);
    const Layout first = stitcher.layout();
    double moved = 0;
    double shifted = 0;
    for (int frame = 1; frame < 140; ++frame) {
        const Course before = stitcher.layout().courses[0];
        shots[frame % 3].show(stitcher, frame);
        for (size_t knot = 0; knot < before.size(); ++knot) {
            const Knot& now = stitcher.layout().courses[0][knot];
            moved = std::max<double>(moved, std::abs(now.row - first.courses[0][knot].row));
            shifted = std::max<double>(shifted, std::abs(now.across - before[knot].across));
        }
    }
    EXPECT_EQ(stitcher.layout().correction, first.correction);
    EXPECT_LT(moved * strip_step, 1 * degree);
    EXPECT_LT(shifted * strip_step, 0.05 * degree);
}

TEST(StitchSeam, GoesRoundSomeoneNear) {
    for (const double ahead : {-1.0, 1.0}) {
        const Shot shot({.ball = ball_at(ahead, 4)}, pair_with_parallax());
        Stitcher stitcher = dual_stitcher();
        shot.show(stitcher, 0);
        // Between them, the lenses see the ball 1.7 degrees wider on each side.
        EXPECT_GT(std::abs(seam_on_the_right(stitcher).first - ahead), 4 + 1.7);

        Stitcher fixed = dual_stitcher({.course = {.moves = false}});
        shot.show(fixed, 0);
        EXPECT_NEAR(seam_on_the_right(fixed).first, 0, 0.2);
    }
}

TEST(StitchSeam, GivesWayToSomethingMovingAndDoesNotSpringBack) {
    // With no parallax, only its motion can tell the ball from the background.
    const Cameras cameras{{}, {.yaw = 180}};
    Stitcher stitcher = dual_stitcher();
    int frame = 0;
    for (int ahead = 11; ahead > 2; --ahead, frame += 4) {
        Shot({.ball = ball_at(ahead, 4)}, cameras).show(stitcher, frame, 4);
        EXPECT_LT(seam_on_the_right(stitcher).first, ahead - 4) << "with the ball at " << ahead;
    }
    const Shot still({.ball = ball_at(3, 4)}, cameras);
    still.show(stitcher, frame, 24);
    const double settled = seam_on_the_right(stitcher).first;
    still.show(stitcher, frame + 24, 80);
    EXPECT_NEAR(seam_on_the_right(stitcher).first, settled, 0.1);
}

}  // namespace
}  // namespace clumen::test

// The host's path planning, with no device.
#include "modules/stabilize/camera_path.h"
#include "modules/stabilize/smoothing.h"
#include "tests/stabilize/film.h"

namespace clumen::test {
namespace {

using namespace stabilize;

TEST(SmoothPath, LeavesASteadyPanAlone) {
    const Motion pan{{3, -1, 0.5, 0.1}};
    std::vector<Waypoint> line;
    for (int n = 1; n <= 20; ++n) line.push_back({pan * n});
    for (const Motion& correction : smooth_path(std::vector{pan, Motion{}}, line, 1e4))
        EXPECT_LT(dot(correction, correction), 1e-12);
}

TEST(SmoothPath, KeepsBetweenWallsThatCoupleTheAxesAndNoNudgeImprovesIt) {
    std::vector<Waypoint> points;
    Motion still;
    for (int n = 0; n < 40; ++n) {
        still = still + Motion{{shake(n, 4).x, shake(n, 4).y, shake(-n, 2).x}};
        points.push_back({still, {{{{0, 1, 0.8}}, 3}, {{{0, 1, -0.8}}, 3}, {{{0, -1}}, 2}, {{{1}}, 1}}});
    }
    for (const double stiffness : {0.0, 3.0, 1e4}) {
        const auto cost = [&](const std::vector<Motion>& path) {
            const auto camera = [&](size_t n) { return path[n] - points[n].still; };
            double sum = 0;
            for (size_t n = 0; n < path.size(); ++n) {
                const Motion jolt = n < 2 ? Motion{} : camera(n) - camera(n - 1) * 2 + camera(n - 2);
                sum += dot(path[n], path[n]) + stiffness * dot(jolt, jolt);
                for (const Wall& wall : points[n].walls)
                    sum += wall.hardness * (1 + stiffness) *
                           std::pow(std::max(dot(wall.normal, path[n]) - wall.distance, 0.0), 2);
            }
            return sum;
        };
        const std::vector<Motion> best = smooth_path({}, points, stiffness);
        for (size_t n = 0; n < best.size(); ++n) {
            for (const Wall& wall : points[n].walls)
                EXPECT_LT(dot(wall.normal, best[n]), wall.distance + 0.05);
            for (int trial = 0; trial < 8; ++trial) {
                std::vector<Motion> other = best;
                other[n].by[trial / 2] += trial % 2 ? 0.1 : -0.1;
                EXPECT_GT(cost(other), cost(best)) << stiffness << ", " << n;
            }
        }
    }
}

TEST(CameraPath, NoMotionHoweverWildShowsWhatIsOutsideTheFrame) {
    const Extent extent{640, 360};
    std::vector<Vec2> border;
    for (int x = 0; x < 640; x += 9)
        border.insert(border.end(),
                      {{1.0 * x, 0}, {1.0 * x, 359}, {0, x * 359 / 639.0}, {639, x * 359 / 639.0}});
    for (const Optics& optics :
         {Optics(extent), Optics(extent, 400), Optics(extent, lens::Lens::equidistant(640, 360, 170, 800))}) {
        std::vector<Step> steps;
        for (int n = 0; n < 60; ++n) {
            const double size = n < 20 ? 0 : n < 40 ? 60 : 4;
            const Motion motion{
                {shake(n, size).x, shake(n, size).y, shake(-n, size).x / 2, shake(-n, size).y / 9}};
            steps.push_back({motion, Sweep{{motion * -0.5, motion * -0.3, motion * 0.2, motion * 0.4}}});
        }
        for (const size_t known : {1, 12}) {
            CameraPath path;
            for (std::span<const Step> left = steps; !left.empty(); left = left.subspan(1)) {
                const View view = path.next(optics, left.first(std::min(known, left.size())), {8, 0.1});
                ASSERT_LE(view.crop, 0.1);
                for (const Vec2 place : optics.places(view, border))
                    ASSERT_TRUE(place.x > -0.5 && place.x < 639.5 && place.y > -0.5 && place.y < 359.5)
                        << left.size();
            }
        }
    }
}

TEST(CameraPath, ZoomsInGentlyWhenShakeStartsAndOutAgainAfterIt) {
    const Optics optics({640, 360});
    std::vector<Step> steps;
    for (int n = 0; n < 500; ++n) {
        const auto at = [](int frame) { return shake(frame, frame >= 40 && frame < 100 ? 8 : 0); };
        steps.push_back({Motion{{(at(n) - at(n - 1)).x, (at(n) - at(n - 1)).y}}});
    }
    CameraPath path;
    std::vector<double> crops{0};
    for (size_t n = 0; n < 480; ++n) {
        crops.push_back(path.next(optics, std::span(steps).subspan(n, 15), {4, 0.1}).crop);
        EXPECT_LT(std::abs(crops[n + 1] - crops[n]), 0.005);
    }
    EXPECT_EQ(crops[20], 0);
    EXPECT_GT(crops[70], 0.08);
    EXPECT_LT(crops[480], 0.001);
}

}  // namespace
}  // namespace clumen::test

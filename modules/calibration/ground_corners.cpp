#include "modules/calibration/ground_corners.h"

#include <algorithm>
#include <tuple>

namespace clumen::calibration {
namespace {

using namespace lens;

/// The ground round a corner is seen from above, in steps of a square's width over this.
constexpr int steps_a_square = 26;
/// In steps: half the pattern that is looked for, and how far from its place.
constexpr int pattern_reach = 8;
constexpr int side = 4 * pattern_reach + 1;
/// In squares, each way from the camera.
constexpr int farthest = 24;
constexpr size_t enough_for_a_pose = 8;
constexpr size_t enough_for_a_lens = 20;

using Pattern = std::array<std::array<double, side>, side>;

/// The correlation with a corner of either colouring, centred `x` and `y` steps into the patch.
double likeness(const Pattern& patch, int x, int y) {
    double sum = 0;
    double squares = 0;
    double product = 0;
    for (int dy = -pattern_reach; dy <= pattern_reach; ++dy)
        for (int dx = -pattern_reach; dx <= pattern_reach; ++dx) {
            const double value = patch[y + dy][x + dx];
            sum += value;
            squares += value * value;
            product += value * std::clamp(dx * dy, -1, 1);
        }
    constexpr int count = (2 * pattern_reach + 1) * (2 * pattern_reach + 1);
    // The added variance keeps the grain of a plain surface from counting.
    return std::abs(product) / (2 * pattern_reach * std::sqrt(squares - sum * sum / count + 9 * count));
}

/// In steps from the patch's centre.
std::optional<Vec2> find_corner(const Pattern& patch) {
    std::tuple best{0.0, 0, 0};
    for (int y = pattern_reach; y <= 3 * pattern_reach; ++y)
        for (int x = pattern_reach; x <= 3 * pattern_reach; ++x)
            best = std::max(best, {likeness(patch, x, y), x, y});
    const auto [peak, x, y] = best;
    if (peak < 0.75 || std::min(x, y) == pattern_reach || std::max(x, y) == 3 * pattern_reach)
        return std::nullopt;
    const auto vertex = [top = peak](double before, double after) {
        return (before - after) / 2 / std::min(before - 2 * top + after, -1e-9);
    };
    return Vec2{x - 2 * pattern_reach + vertex(likeness(patch, x - 1, y), likeness(patch, x + 1, y)),
                y - 2 * pattern_reach + vertex(likeness(patch, x, y - 1), likeness(patch, x, y + 1))};
}

std::optional<Mark> mark_near(Vec3 point, const GrayPicture& picture, const Lens& lens, const Sighting& pose,
                              double square) {
    const auto ray = [&](double x, double z) {
        return pose.ray_to(point + Vec3{x, 0, z} * (square / steps_a_square));
    };
    for (const double turn : {-1, 1}) {
        const Vec3 from = ray(-pattern_reach, -pattern_reach * turn);
        const Vec3 to = ray(pattern_reach, pattern_reach * turn);
        if (!lens.sees(from) || !lens.sees(to) || length(lens.project(to) - lens.project(from)) < 4)
            return std::nullopt;
    }
    Pattern patch;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x)
            patch[y][x] = picture.at(lens.project(ray(x - 2 * pattern_reach, y - 2 * pattern_reach)));
    const auto offset = find_corner(patch);
    return offset ? std::optional(Mark{point, lens.project(ray(offset->x, offset->y))}) : std::nullopt;
}

std::vector<Mark> find_marks(const GrayPicture& picture, const Lens& lens, const Sighting& pose, Vec3 corner,
                             double square) {
    const Vec3 away = (pose.position - corner) * (1 / square);
    std::vector<Mark> marks;
    for (int row = -farthest; row <= farthest; ++row)
        for (int column = -farthest; column <= farthest; ++column) {
            const Vec3 point =
                corner + Vec3{std::round(away.x) + column, 0, std::round(away.z) + row} * square;
            if (const auto mark = mark_near(point, picture, lens, pose, square)) marks.push_back(*mark);
        }
    return marks;
}

}  // namespace

std::optional<LensFit> fit_to_chequers(const GrayPicture& picture, const Lens& lens, const Sighting& rough,
                                       double square) {
    LensFit fit{lens, {rough}};
    // Each better fit brings more corners within reach.
    for (int round = 0; round < 3; ++round) {
        Sighting sighting = fit.sightings[0];
        sighting.marks = find_marks(picture, fit.lens, sighting, rough.marks[0].point, square);
        if (sighting.marks.size() < enough_for_a_pose) return std::nullopt;
        fit = {lens, {refine_pose(lens, sighting)}};
        if (round > 0 && sighting.marks.size() >= enough_for_a_lens)
            fit = refine_lens(fit, {.focal = 0.006, .center = 0.002, .distortion = 0.04});
    }
    return fit;
}

}  // namespace clumen::calibration

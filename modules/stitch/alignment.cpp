#include "modules/stitch/alignment.h"

#include <numeric>

#include "modules/common/least_squares.h"
#include "modules/stitch/image_circle.h"

namespace clumen::stitching {
namespace {

using calibration::Vector;

/// A camera's unknowns, in their order in a `Correction`.
enum Unknown : size_t { TurnX, TurnY, TurnZ, ShiftX, ShiftY, Zoom };
constexpr size_t per_camera = Zoom + 1;

size_t index_of(size_t camera, Unknown unknown) {
    return camera * per_camera + unknown;
}

/// The zoom of all cameras together, which comes last.
size_t index_of_shared_zoom(const Rig& rig) {
    return rig.cameras.size() * per_camera;
}

size_t unknown_count(const Rig& rig) {
    return index_of_shared_zoom(rig) + 1;
}

/// In steps: a good match's error, and the error at which one has lost most of its weight.
constexpr double match_noise = 0.3;
constexpr double outlier_scale = 0.7;
constexpr double drift_weight = 0.02;

/// How far each unknown is likely to be from zero. This settles what the overlap cannot tell apart, such as
/// which of two lenses is off its centre.
double expected_size(size_t unknown, size_t count) {
    constexpr double shared_zoom = 0.03;
    if (unknown + 1 == count) return shared_zoom;
    // The first camera does not turn.
    if (unknown <= index_of(0, TurnZ)) return 1e-6;
    constexpr std::array<double, per_camera> sizes{3 * degree, 3 * degree, 3 * degree, 0.015, 0.015, 0.004};
    return sizes.at(unknown % per_camera);
}

double squared_error(const Match& match, Vec2 error) {
    const auto& c = match.certainty;
    return c[0] * error.x * error.x + 2 * c[1] * error.x * error.y + c[2] * error.y * error.y;
}

/// How far apart `rig` puts a match's two directions, along the seam and across it, in steps.
std::optional<Vec2> mismatch(const Rig& rig, const Match& match) {
    const auto first = rig.cameras[match.cameras[0]].unproject(match.pixels[0]);
    const auto second = rig.cameras[match.cameras[1]].unproject(match.pixels[1]);
    if (!first || !second) return {};
    return Vec2{dot(*second - *first, match.along), dot(*second - *first, match.across)} * (1 / strip_step);
}

/// By unknown.
using Slopes = std::vector<std::pair<size_t, Vec2>>;

/// A match's error as a linear function of a further correction.
struct Linearised {
    const Match* match;
    Vec2 error;
    Slopes slopes;
    /// How changes to the two lenses move both of its directions together.
    Slopes drift;

    Vec2 error_after(const Vector& step) const {
        Vec2 sum = error;
        for (const auto& [unknown, slope] : slopes) sum = sum + slope * step[unknown];
        return sum;
    }
};

std::optional<Linearised> linearise(const Rig& rig, const Match& match) {
    Linearised result{&match};
    for (int side = 0; side < 2; ++side) {
        const Camera& camera = rig.cameras[match.cameras[side]];
        const Vec2 pixel = match.pixels[side];
        const auto direction = camera.unproject(pixel);
        if (!direction) return {};
        const double sign = (side == 0 ? -1 : 1) / strip_step;
        const auto flat = [&](Vec3 move) {
            return Vec2{dot(move, match.along), dot(move, match.across)} * sign;
        };
        // Moving the lens by some pixels moves the direction as moving the pixel back would.
        constexpr double nudge = 1e-5;
        const Vec2 u = (camera.project(*direction + match.along * nudge) - pixel) * (1 / nudge);
        const Vec2 v = (camera.project(*direction + match.across * nudge) - pixel) * (1 / nudge);
        const auto moved = [&](Vec2 by) {
            return Vec2{by.x * v.y - by.y * v.x, u.x * by.y - u.y * by.x} * (-sign / (u.x * v.y - u.y * v.x));
        };
        const double focal = camera.lens.pixels_per_radian().x;
        const Vec2 outward = moved(pixel - camera.origin() - camera.lens.center);
        const auto add = [&](Unknown unknown, Vec2 slope) {
            const size_t index = index_of(match.cameras[side], unknown);
            if (unknown > TurnZ) result.drift.emplace_back(index, slope * (side == 0 ? -0.5 : 0.5));
            result.slopes.emplace_back(index, slope);
        };
        add(TurnX, flat(cross({1, 0, 0}, *direction)));
        add(TurnY, flat(cross({0, 1, 0}, *direction)));
        add(TurnZ, flat(cross({0, 0, 1}, *direction)));
        add(ShiftX, moved({focal, 0}));
        add(ShiftY, moved({0, focal}));
        add(Zoom, outward);
        result.slopes.emplace_back(index_of_shared_zoom(rig), outward);
        result.error = result.error + flat(*direction);
    }
    return result;
}

/// One round of reweighting, by Geman and McClure's loss at `scale`. `start` counts from what is expected.
std::optional<Vector> reweighted(const std::vector<Linearised>& all, const Correction& start,
                                 const Vector& step, double scale) {
    calibration::LeastSquares equations(start.size());
    Vector factors(start.size());
    for (size_t unknown = 0; unknown < start.size(); ++unknown) {
        std::ranges::fill(factors, 0);
        factors[unknown] = 1;
        equations.add(factors, -start[unknown],
                      std::pow(match_noise / expected_size(unknown, start.size()), 2));
    }
    const auto factors_of = [&](const Slopes& slopes, Vec2 row) -> const Vector& {
        std::ranges::fill(factors, 0);
        for (const auto& [unknown, slope] : slopes) factors[unknown] += row.x * slope.x + row.y * slope.y;
        return factors;
    };
    for (const Linearised& one : all) {
        const Vec2 error = one.error_after(step);
        // Parallax only ever adds to the error across a seam, so the lenses follow the furthest things.
        const double lenience = error.y < 0 ? 2 : 1;
        const double weight =
            1 / std::pow(1 + squared_error(*one.match, error) / (lenience * scale * scale), 2);
        // The rows of the certainty's Cholesky factor.
        const auto& c = one.match->certainty;
        const double first = std::sqrt(c[0] + 1e-6);
        for (const Vec2 row : {Vec2{first, c[1] / first},
                               Vec2{0, std::sqrt(std::max(c[2] - c[1] * c[1] / (first * first), 0.0))}}) {
            equations.add(factors_of(one.slopes, row), -row.x * one.error.x - row.y * one.error.y, weight);
        }
        // An overlap barely tells whether both lenses are off their centres the same way. Left to its noise,
        // that would bend the panorama.
        for (const Vec2 row : {Vec2{1, 0}, Vec2{0, 1}}) {
            factors_of(one.drift, row);
            equations.add(factors, -std::inner_product(factors.begin(), factors.end(), start.begin(), 0.0),
                          drift_weight * weight);
        }
    }
    return equations.solve();
}

/// For lenses whose centres are only nominal. An overlap cannot tell which of two lenses is off its centre.
Correction centred_on_circles(const Rig& rig, const std::vector<SmallPicture>& pictures) {
    Correction correction(unknown_count(rig));
    for (size_t index = 0; index < rig.cameras.size(); ++index) {
        const Camera& camera = rig.cameras[index];
        const lens::Lens& lens = camera.lens;
        if (length(lens.center - Vec2{lens.width - 1.0, lens.height - 1.0} * 0.5) > 0.01) continue;
        const Vec2 shift =
            circle_center(camera, pictures[camera.input][0]).value_or(lens.center) - lens.center;
        correction[index_of(index, ShiftX)] = shift.x / lens.pixels_per_radian().x;
        correction[index_of(index, ShiftY)] = shift.y / lens.pixels_per_radian().x;
    }
    return correction;
}

}  // namespace

std::vector<Match> find_matches(const Rig& rig, const Seam& seam, const Strip& strip,
                                const PatchSearch& search) {
    std::vector<Match> matches;
    for (const PatchMatch& found : match_patches(strip, search)) {
        const Vec3 first = seam.direction(found.column, found.row);
        const Vec3 second = seam.direction(found.column + found.along, found.row + found.across);
        const Vec3 along = normalized(cross(seam.across, first + second));
        matches.push_back(
            {seam.cameras,
             {rig.cameras[seam.cameras[0]].project(first), rig.cameras[seam.cameras[1]].project(second)},
             along,
             normalized(cross(first + second, along)),
             found.certainty});
    }
    return matches;
}

Rig corrected(Rig rig, const Correction& correction) {
    for (size_t index = 0; index < rig.cameras.size() && !correction.empty(); ++index) {
        const auto own = [&](Unknown unknown) { return correction[index_of(index, unknown)]; };
        Camera& camera = rig.cameras[index];
        lens::Lens& lens = camera.lens;
        const double zoom = std::exp(own(Zoom) + correction[index_of_shared_zoom(rig)]);
        if (index > 0)
            camera.rotation =
                lens::Rotation::from_vector({own(TurnX), own(TurnY), own(TurnZ)}) * camera.rotation;
        lens.center = lens.center + Vec2{own(ShiftX), own(ShiftY)} * lens.pixels_per_radian().x;
        lens.focal = lens.focal * zoom;
        lens.skew = lens.skew * zoom;
        // A fisheye's circle stays the size that it is in the picture.
        if (lens.distortion == decltype(lens.distortion){} && lens.model == lens::Lens::Model::Fisheye)
            lens.fov = std::min(lens.fov / zoom, 360.0);
    }
    return rig;
}

double reprojection_error(const Rig& rig, const Match& match) {
    // A poor rig may put a match a little past the rim of a lens.
    Rig wide = rig;
    for (Camera& camera : wide.cameras) camera.lens.fov += 30;
    Vec2 error = mismatch(wide, match).value_or(Vec2{});
    const auto [uu, uv, vv] = match.certainty;
    if (uu * vv - uv * uv < 0.1 * (uu + vv) * (uu + vv)) {
        const double angle = std::atan2(2 * uv, uu - vv) / 2;
        error =
            Vec2{std::cos(angle), std::sin(angle)} * (error.x * std::cos(angle) + error.y * std::sin(angle));
    }
    const Camera& camera = wide.cameras[match.cameras[1]];
    const Vec3 direction = camera.unproject(match.pixels[1]).value_or(cross(match.along, match.across));
    const Vec3 move = (match.along * error.x + match.across * error.y) * strip_step;
    return length(camera.project(direction - move) - camera.project(direction));
}

bool fits(const Rig& rig, const Match& match) {
    const auto error = mismatch(rig, match);
    return error && squared_error(match, *error) < outlier_scale * outlier_scale;
}

double misfit(const Rig& rig, std::span<const Match> matches) {
    double sum = 0;
    for (const Match& match : matches) {
        const auto error = mismatch(rig, match);
        sum += error ? 1 - 1 / (1 + squared_error(match, *error) / (outlier_scale * outlier_scale)) : 1;
    }
    return sum / std::max(static_cast<double>(matches.size()), 1.0);
}

std::optional<Correction> fit_correction(const Rig& rig, std::span<const Match> matches, Correction start,
                                         Correction expected, int reach) {
    constexpr int fewest = 6;
    start.resize(unknown_count(rig));
    expected.resize(start.size());
    Correction surprise(start.size());
    std::ranges::transform(start, expected, surprise.begin(), std::minus());
    const Rig from = corrected(rig, start);
    std::vector<Linearised> all;
    for (const Match& match : matches)
        if (auto one = linearise(from, match)) all.push_back(std::move(*one));

    // The loss starts wide, where it has one minimum, and narrows.
    std::optional<Vector> step = Vector(start.size());
    for (int round = reach + 4; round > 0 && step; --round)
        step = reweighted(all, surprise, *step, outlier_scale * std::pow(1.25, std::max(round - 3, 0)));
    if (!step) return {};
    const auto agreeing = std::ranges::count_if(
        all, [&](const Linearised& one) { return squared_error(*one.match, one.error_after(*step)) < 1; });
    if (agreeing < fewest || 3 * agreeing < std::ssize(all)) return {};
    for (size_t unknown = 0; unknown < start.size(); ++unknown) start[unknown] += (*step)[unknown];
    return start;
}

namespace {

std::optional<Alignment> align_from(const Correction& expected, const Rig& rig, std::span<const Seam> seams,
                                    std::span<const std::vector<SmallPicture>> frames) {
    Alignment found{expected};
    for (const int reach : {wide_reach, 5, close_reach, close_reach}) {
        const Rig so_far = corrected(rig, found.correction);
        found.matches.clear();
        for (const Seam& seam : seams) {
            StripMap map(so_far, seam, 0);
            for (const auto& pictures : frames) {
                map.sample(pictures);
                for (const Match& match : find_matches(so_far, seam, map.strip, {reach}))
                    found.matches.push_back(match);
            }
        }
        auto better = fit_correction(rig, found.matches, found.correction, expected, reach);
        if (!better) return {};
        found.correction = std::move(*better);
    }
    return found;
}

/// How many matches bear an alignment out.
double support(const Rig& rig, const std::optional<Alignment>& found) {
    if (!found) return 0;
    const Rig aligned = corrected(rig, found->correction);
    return std::ranges::count_if(found->matches, [&](const Match& match) { return fits(aligned, match); });
}

}  // namespace

std::optional<Alignment> align(const Rig& rig, std::span<const Seam> seams,
                               std::span<const std::vector<SmallPicture>> frames, bool any_fov) {
    Correction expected = centred_on_circles(rig, frames.front());
    std::optional<Alignment> best = align_from(expected, rig, seams, frames);
    if (!any_fov) return best;
    // Edges that cross a seam match at any field of view, so a wrong one fits well too, but fewer things.
    constexpr double clearly_more = 1.1;
    const double given = rig.cameras[0].lens.fov;
    double best_support = support(rig, best);
    for (const double fov : {185, 195, 205, 215, 225}) {
        if (std::abs(fov - given) < 3) continue;
        expected[index_of_shared_zoom(rig)] = std::log(given / fov);
        auto other = align_from(expected, rig, seams, frames);
        const double other_support = support(rig, other);
        if (other_support <= clearly_more * best_support) continue;
        best = std::move(other);
        best_support = other_support;
    }
    return best;
}

}  // namespace clumen::stitching

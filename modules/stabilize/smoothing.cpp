#include "modules/stabilize/smoothing.h"

#include <algorithm>

namespace clumen::stabilize {
namespace {

constexpr size_t axes = 4;
using Path = std::vector<Motion>;

/// Symmetric equations in which an unknown meets only those of the two frames either side.
class BandEquations {
public:
    explicit BandEquations(size_t frames) : rows_(frames * axes), right_(frames * axes) {}

    /// With `column` at or after `row`.
    double& at(size_t row, size_t column) { return rows_[row][column - row]; }
    double& right(size_t row) { return right_[row]; }

    /// Gaussian elimination, which needs no pivots here.
    Path solve() && {
        const size_t size = rows_.size();
        for (size_t i = 0; i < size; ++i) {
            for (size_t down = 1; down < width && i + down < size; ++down) {
                const double factor = rows_[i][down] / rows_[i][0];
                for (size_t k = down; k < width; ++k) rows_[i + down][k - down] -= factor * rows_[i][k];
                right_[i + down] -= factor * right_[i];
            }
        }
        Path path(size / axes);
        for (size_t i = size; i-- > 0;) {
            for (size_t k = 1; k < width && i + k < size; ++k) right_[i] -= rows_[i][k] * right_[i + k];
            path[i / axes].by[i % axes] = right_[i] /= rows_[i][0];
        }
        return path;
    }

private:
    static constexpr size_t width = 2 * axes + 1;

    std::vector<std::array<double, width>> rows_;
    std::vector<double> right_;
};

/// Calls `visit(last, rest)` for each acceleration: it is `rest` plus the second difference of the
/// corrections up to frame `last`, with those before the first frame as zero.
template <typename Visit>
void each_acceleration(std::span<const Motion> past, std::span<const Waypoint> waypoints, Visit visit) {
    const auto uncorrected = [&](ptrdiff_t n) { return n < 0 ? past.end()[n] : waypoints[n].still * -1; };
    for (ptrdiff_t last = 2 - std::ssize(past); last < std::ssize(waypoints); ++last)
        visit(static_cast<size_t>(last),
              uncorrected(last) - uncorrected(last - 1) * 2 + uncorrected(last - 2));
}

BandEquations without_walls(std::span<const Motion> past, std::span<const Waypoint> waypoints,
                            double stiffness) {
    constexpr std::array<double, 3> taps{1, -2, 1};
    BandEquations equations(waypoints.size());
    for (size_t row = 0; row < waypoints.size() * axes; ++row) equations.at(row, row) = 1;
    each_acceleration(past, waypoints, [&](size_t last, const Motion& rest) {
        for (size_t back = 0; back <= std::min<size_t>(last, 2); ++back) {
            for (size_t axis = 0; axis < axes; ++axis) {
                const size_t row = (last - back) * axes + axis;
                equations.right(row) -= stiffness * taps[back] * rest.by[axis];
                for (size_t other = 0; other <= back; ++other)
                    equations.at(row, (last - other) * axes + axis) += stiffness * taps[back] * taps[other];
            }
        }
    });
    return equations;
}

/// Adds the cost of each wall that `path` is beyond, as if none were harder than `limit`. Returns those.
std::vector<const Wall*> add_walls(BandEquations& equations, std::span<const Waypoint> waypoints,
                                   const Path& path, double stiffness, double limit) {
    std::vector<const Wall*> touched;
    for (size_t n = 0; n < path.size(); ++n) {
        for (const Wall& wall : waypoints[n].walls) {
            if (dot(wall.normal, path[n]) <= wall.distance) continue;
            touched.push_back(&wall);
            const double weight = (1 + stiffness) * std::min(wall.hardness, limit);
            for (size_t a = 0; a < axes; ++a) {
                equations.right(n * axes + a) += weight * wall.normal.by[a] * wall.distance;
                for (size_t b = a; b < axes; ++b)
                    equations.at(n * axes + a, n * axes + b) +=
                        weight * wall.normal.by[a] * wall.normal.by[b];
            }
        }
    }
    return touched;
}

}  // namespace

// Newton's method on a penalty that hardens by steps, so that each starts near its answer.
Path smooth_path(std::span<const Motion> past, std::span<const Waypoint> waypoints, double stiffness) {
    const BandEquations open = without_walls(past, waypoints, stiffness);
    Path path = BandEquations(open).solve();
    // NOLINTNEXTLINE(bugprone-float-loop-counter): it is multiplied by a power of two.
    for (double limit = 1 / (1 + stiffness); limit < Wall().hardness; limit *= 4) {
        std::vector<const Wall*> before;
        for (int round = 0; round < 4; ++round) {
            BandEquations walled = open;
            auto touched = add_walls(walled, waypoints, path, stiffness, limit);
            if (touched == before) break;
            before = std::move(touched);
            path = std::move(walled).solve();
        }
    }
    return path;
}

}  // namespace clumen::stabilize

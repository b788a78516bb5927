#pragma once

#include <array>
#include <optional>
#include <span>
#include <utility>

namespace clumen::calibration {

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

/// A plane as a camera sees it.
class Homography {
public:
    using Match = std::pair<Point, Point>;

    /// From each pair's first to its second. Without `perspective`, parallel lines stay parallel, and three
    /// pairs are enough instead of four. Nothing if the points lie in a line.
    static std::optional<Homography> fit(std::span<const Match> matches, bool perspective = true);

    Point operator()(Point from) const;

private:
    /// By rows. The ninth is 1.
    std::array<double, 8> h_{};
};

}  // namespace clumen::calibration

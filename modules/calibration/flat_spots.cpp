#include "modules/calibration/flat_spots.h"

#include <algorithm>
#include <cmath>

namespace clumen::calibration {
namespace {

constexpr double least_area = 12;

/// Whether each block is like those to its right and below. The picture's edges are not.
std::vector<char> flat_blocks(const RawPicture& picture, double tolerance) {
    // Keeps the shadows' noise from counting as edges.
    double floor = 0;
    for (const auto& block : picture.blocks)
        floor += 0.02 * block[1] / static_cast<double>(picture.blocks.size());
    const double ratio = std::exp(tolerance);
    const auto alike = [&](const Rgb& a, const Rgb& b) {
        for (size_t c = 0; c < 3; ++c)
            if (std::max(a[c], b[c]) + floor > ratio * (std::min(a[c], b[c]) + floor)) return false;
        return true;
    };
    std::vector<char> flat(picture.blocks.size());
    for (int y = 1; y + 1 < picture.rows; ++y) {
        for (int x = 1; x + 1 < picture.columns; ++x) {
            const Rgb here = picture.color(x, y);
            flat[y * picture.columns + x] = static_cast<char>(alike(here, picture.color(x + 1, y)) &&
                                                              alike(here, picture.color(x, y + 1)));
        }
    }
    return flat;
}

/// Clears the area that `first` is in, and returns its blocks.
std::vector<Point> take_area(std::vector<char>& flat, int first, int columns) {
    std::vector<Point> area;
    flat[first] = 0;
    for (std::vector<int> open{first}; !open.empty();) {
        const int at = open.back();
        open.pop_back();
        const int row = at / columns;
        // Flatness is found between a block and the next, so it belongs to their common corner.
        area.push_back({at % columns + 1.0, row + 1.0});
        for (const int next : {at - 1, at + 1, at - columns, at + columns})
            if (std::exchange(flat[next], 0) != 0) open.push_back(next);
    }
    return area;
}

/// A parallelogram's area is 12 times the root of its covariance's determinant. Ragged and hollow shapes have
/// less.
std::optional<Spot> as_spot(const std::vector<Point>& area) {
    const auto count = static_cast<double>(area.size());
    if (count < least_area) return std::nullopt;
    Point centre;
    for (const Point& at : area) centre = {centre.x + at.x / count, centre.y + at.y / count};
    double xx = 1.0 / 12;
    double yy = 1.0 / 12;
    double xy = 0;
    for (const Point& at : area) {
        xx += (at.x - centre.x) * (at.x - centre.x) / count;
        yy += (at.y - centre.y) * (at.y - centre.y) / count;
        xy += (at.x - centre.x) * (at.y - centre.y) / count;
    }
    const double spread = std::sqrt(xx * yy - xy * xy);
    const bool is_solid = count > 0.8 * 12 * spread;
    const bool is_squat = xx + yy < 2.7 * spread;  // Sides of up to about 2.2 to 1.
    return is_solid && is_squat ? std::optional(Spot{centre, std::sqrt(count)}) : std::nullopt;
}

}  // namespace

std::vector<Spot> find_flat_spots(const RawPicture& picture, double tolerance) {
    std::vector<char> flat = flat_blocks(picture, tolerance);
    std::vector<Spot> spots;
    for (int at = 0; at < std::ssize(flat); ++at)
        if (flat[at] != 0)
            if (const auto spot = as_spot(take_area(flat, at, picture.columns))) spots.push_back(*spot);
    return spots;
}

}  // namespace clumen::calibration

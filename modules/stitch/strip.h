// What two cameras see along the line between them, laid flat. The host looks at pictures only in this form.
#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

namespace clumen::stitching {

inline constexpr double degree = std::numbers::pi / 180;

/// The angle from one sample of a strip to the next, both ways.
inline constexpr double strip_step = 0.5 * degree;
inline constexpr int strip_rows = 64;
/// Lies on the line that is equally far from both cameras' axes.
inline constexpr float middle_row = (strip_rows - 1) / 2.0F;
/// A seam's course is known at knots, each in the middle of this many columns.
inline constexpr int knot_columns = 4;

/// Samples across a seam. Rows count towards its first camera.
using Column = std::array<float, strip_rows>;

/// Columns along a seam.
struct Band {
    std::vector<Column> columns;
    /// The seam goes all the way round, so that its ends meet.
    bool closed = false;

    int length() const { return static_cast<int>(columns.size()); }
    const Column& operator[](int column) const { return columns[along(column, length(), closed)]; }

    /// What an index past the ends of a seam stands for.
    static int along(int index, int count, bool closed) {
        if (index >= 0 && index < count) return index;
        return closed ? (index % count + count) % count : std::clamp(index, 0, count - 1);
    }
};

/// One camera's part of a strip.
struct Side {
    Band luma;
    /// U and V, with one column for each knot.
    std::array<Band, 2> chroma;
    /// How far each sample is inside the camera's picture, in steps. Below zero, there is no picture.
    Band inside;
    /// The square of the distance from the lens's centre, which is 1 at the picture's rim.
    Band radius2;
};

using Strip = std::array<Side, 2>;

inline int knot_count(const Strip& strip) {
    return strip[0].luma.length() / knot_columns;
}

}  // namespace clumen::stitching

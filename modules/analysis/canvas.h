#pragma once

#include <span>

#include <clumen/pipeline/analysis.h>
#include <clumen/pipeline/stage.h>

namespace clumen {

/// A number for each square cell of a picture, for `overlay`'s stages to look up. It starts as zeros.
class Canvas {
public:
    /// Inks for `draw`: 0 leaves the picture, 1 is black, and the rest are for labels.
    static constexpr int inks = 8;

    /// `grid` counts cells, which are `cell` pixels wide.
    Canvas(std::span<float> cells, const Grid& grid, int cell);

    /// A region's outline, label and confidence. It must be clipped to the picture.
    void draw(const RegionOfInterest& region);
    /// Raises each cell that a clipped region touches to at least `value`.
    void raise(const RegionOfInterest& region, float value);

private:
    /// `right` and `bottom` are just outside.
    struct Cells {
        int left;
        int top;
        int right;
        int bottom;
    };

    Cells touched_by(const RegionOfInterest& region) const;
    std::span<float> row(int y, int left, int right) const;
    void fill(const Cells& cells, int ink);
    void write(std::string_view text, int x, int y);

    std::span<float> cells_;
    Grid grid_;
    int cell_;
};

}  // namespace clumen

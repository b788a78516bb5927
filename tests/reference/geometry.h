// The "Geometry" handlers of docs/handlers.md.
#pragma once

#include <array>
#include <functional>

#include "tests/reference/image.h"

namespace clumen::reference {

enum class Filter { Bilinear, Bicubic, Area };

/// Consecutive geometry handlers, which resample once: `View(image).crop(1, 1, 8, 8).turn(1).render()`.
class View {
public:
    using Point = std::array<double, 2>;

    explicit View(Image source);

    View& crop(int x, int y, int width, int height);
    View& flip(bool horizontal, bool vertical);
    /// Clockwise.
    View& turn(int quarters);
    /// Clockwise, for other angles than quarter turns.
    View& rotate(double degrees);
    View& scale(int width, int height, Filter filter = Filter::Bicubic);

    Image render() const;

private:
    /// From a pixel of the result to the source, with pixel centres at whole numbers.
    using Map = std::function<Point(double x, double y)>;

    View& then(int width, int height, const Map& map);
    /// `from` and `to` are how the plane is subsampled and sited in the source and in the result.
    Plane render(const Plane& plane, Subsampling from, Subsampling to, ChromaSiting siting) const;

    Image source_;
    int width_;
    int height_;
    Map map_;
    std::optional<Filter> filter_;
    bool transposed_ = false;
    bool tilted_ = false;
};

}  // namespace clumen::reference

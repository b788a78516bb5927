#include "tests/reference/geometry.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/reference/color.h"

namespace clumen::reference {
namespace {

using Point = View::Point;

/// Keys, 1981, with a = -0.5.
double catmull_rom(double t) {
    if (t < 1) return 1.5 * t * t * t - 2.5 * t * t + 1;
    return t < 2 ? -0.5 * t * t * t + 2.5 * t * t - 4 * t + 2 : 0;
}

double weight(Filter filter, double distance, double ratio) {
    const double t = std::abs(distance) / std::max(ratio, 1.0);
    if (filter == Filter::Bilinear) return std::max(1 - t, 0.0);
    if (filter == Filter::Bicubic) return catmull_rom(t);
    return std::max(std::min(distance + 0.5, ratio / 2) - std::max(distance - 0.5, -ratio / 2), 0.0);
}

double interpolate(const Plane& plane, Point at, Point ratio, Filter filter) {
    const auto reach = [&](int axis) {
        const double radius = 2 * std::max(ratio[axis], 1.0);
        return std::pair<int, int>(std::ceil(at[axis] - radius), std::floor(at[axis] + radius));
    };
    const auto [left, right] = reach(0);
    const auto [top, bottom] = reach(1);
    double sum = 0;
    double total = 0;
    for (int y = top; y <= bottom; ++y) {
        for (int x = left; x <= right; ++x) {
            const double w = weight(filter, x - at[0], ratio[0]) * weight(filter, y - at[1], ratio[1]);
            sum += w * plane(x, y);
            total += w;
        }
    }
    return sum / total;
}

ChromaSiting transposed(ChromaSiting siting) {
    if (siting == ChromaSiting::Left) return ChromaSiting::Top;
    return siting == ChromaSiting::Top ? ChromaSiting::Left : siting;
}

}  // namespace

View::View(Image source)
    : source_(std::move(source)),
      width_(source_.width()),
      height_(source_.height()),
      map_([](double x, double y) {
          return Point{x, y};
      }) {}

View& View::then(int width, int height, const Map& map) {
    map_ = [before = map_, map](double x, double y) { return std::apply(before, map(x, y)); };
    width_ = width;
    height_ = height;
    return *this;
}

View& View::crop(int x, int y, int width, int height) {
    return then(width, height, [=](double i, double j) { return Point{i + x, j + y}; });
}

View& View::flip(bool horizontal, bool vertical) {
    return then(width_, height_, [=, right = width_ - 1, bottom = height_ - 1](double x, double y) {
        return Point{horizontal ? right - x : x, vertical ? bottom - y : y};
    });
}

View& View::turn(int quarters) {
    for (; quarters > 0; --quarters) {
        then(height_, width_, [bottom = height_ - 1](double x, double y) { return Point{y, bottom - x}; });
        transposed_ = !transposed_;
    }
    return *this;
}

View& View::rotate(double degrees) {
    filter_ = Filter::Bicubic;
    tilted_ = true;
    const double cos = std::cos(degrees * std::numbers::pi / 180);
    const double sin = std::sin(degrees * std::numbers::pi / 180);
    return then(width_, height_, [=, cx = (width_ - 1) / 2.0, cy = (height_ - 1) / 2.0](double x, double y) {
        return Point{cx + (x - cx) * cos + (y - cy) * sin, cy - (x - cx) * sin + (y - cy) * cos};
    });
}

View& View::scale(int width, int height, Filter filter) {
    filter_ = filter;
    return then(width, height, [rx = 1.0 * width_ / width, ry = 1.0 * height_ / height](double x, double y) {
        return Point{(x + 0.5) * rx - 0.5, (y + 0.5) * ry - 0.5};
    });
}

Plane View::render(const Plane& plane, Subsampling from, Subsampling to, ChromaSiting siting) const {
    const Point origin = map_(0, 0);
    const auto stretch = [&](int axis) {
        return std::hypot(map_(1, 0)[axis] - origin[axis], map_(0, 1)[axis] - origin[axis]);
    };
    const Point ratio{stretch(0), stretch(1)};
    const Point in = chroma_offsets(source_.color.siting);
    const Point out = chroma_offsets(siting);
    return generate(subsampled(width_, to.x), subsampled(height_, to.y), [&](int i, int j) -> double {
        const auto [x, y] = map_(to.x ? 2 * i + out[0] : i, to.y ? 2 * j + out[1] : j);
        if (tilted_) {
            const double inside = 0.5 + std::min({x, y, source_.width() - 1 - x, source_.height() - 1 - y});
            if (std::abs(inside) < 1e-3) return NAN;  // Single precision may fall on either side.
            if (inside < 0) return 0;
        }
        // At whole positions, linear interpolation is the exact copy.
        return interpolate(plane, {from.x ? (x - in[0]) / 2 : x, from.y ? (y - in[1]) / 2 : y}, ratio,
                           filter_.value_or(Filter::Bilinear));
    });
}

Image View::render() const {
    Image result = source_;
    if (transposed_) {
        result.chroma = {source_.chroma.y, source_.chroma.x};
        result.color.siting = transposed(source_.color.siting);
    }
    for (int site = 0; char& letter : result.order) {
        const auto [x, y] = map_(site & 1, site >> 1);
        letter = "rgb"[source_.color_at(0, static_cast<int>(x), static_cast<int>(y))];
        ++site;
    }
    result.planes[0] = render(source_.planes[0], {}, {}, {});
    for (Plane& plane : std::span(result.planes).subspan(1))
        plane = render(plane, source_.chroma, result.chroma, result.color.siting);
    if (result.alpha) result.alpha = render(*result.alpha, {}, {}, {});
    return result;
}

}  // namespace clumen::reference

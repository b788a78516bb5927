#include "modules/stabilize/corridor.h"

#include <algorithm>

namespace clumen::stabilize {
namespace {

std::vector<Vec2> border_of(const Extent& extent, int parts) {
    const Vec2 last = extent.center() * 2;
    std::vector<Vec2> points;
    for (int i = 0; i < parts; ++i) {
        const Vec2 along = last * (1.0 * i / parts);
        points.insert(points.end(),
                      {{along.x, 0}, {last.x, along.y}, {last.x - along.x, last.y}, {0, last.y - along.y}});
    }
    return points;
}

}  // namespace

Corridor::Corridor(const Optics& optics)
    : optics_(optics), border_(border_of(optics.extent(), 2)), slopes_(border_.size()) {
    for (const Motion::Axis axis : {Motion::X, Motion::Y, Motion::Roll, Motion::Scale}) {
        View moved;
        moved.correction.by[axis] = 1;
        const std::vector<Vec2> places = optics.places(moved, border_);
        for (size_t i = 0; i < border_.size(); ++i) {
            slopes_[i][0].by[axis] = places[i].x - border_[i].x;
            slopes_[i][1].by[axis] = places[i].y - border_[i].y;
        }
    }
}

double Corridor::overhang(const std::vector<Vec2>& places) const {
    const Vec2 half = optics_.extent().center();
    double most = 0;
    for (const Vec2& point : places)
        most = std::max({most, std::abs(point.x / half.x - 1), std::abs(point.y / half.y - 1)});
    return most - 1;
}

std::vector<Wall> Corridor::walls(double crop, const Sweep& sweep) const {
    const Vec2 last = optics_.extent().center() * 2;
    const std::vector<Vec2> places = optics_.places({crop, {}, sweep}, border_);
    std::vector<Wall> walls{{Motion{{0, 0, 0, -1}}, breathing * crop * optics_.extent().radius()}};
    for (size_t i = 0; i < border_.size(); ++i) {
        for (size_t way = 0; way < 2; ++way) {
            const auto part = way == 0 ? &Vec2::x : &Vec2::y;
            if (border_[i].*part == 0) walls.push_back({slopes_[i][way] * -1, places[i].*part});
            if (border_[i].*part == last.*part)
                walls.push_back({slopes_[i][way], last.*part - places[i].*part});
        }
    }
    return walls;
}

View Corridor::inside(const View& view) const {
    // The picture reaches half a pixel past its outer samples. Some of that is for the walls to yield, and
    // the rest for what bulges between these points.
    const double slack =
        std::min(view.crop, 0.3 / std::max(optics_.extent().center().x, optics_.extent().center().y));
    const std::vector<Vec2> border = border_of(optics_.extent(), 16);
    const auto scaled = [&](double share) {
        return View{view.crop, view.correction * share, view.sweep * share};
    };
    const auto fits = [&](double share) {
        return overhang(optics_.places(scaled(share), border)) <= slack + 1e-9;
    };
    if (fits(1)) return view;
    double share = 0;
    for (int halving = 1; halving <= 10; ++halving)
        if (const double more = share + std::ldexp(1, -halving); fits(more)) share = more;
    return scaled(share);
}

}  // namespace clumen::stabilize

#include "modules/stabilize/camera_path.h"

#include <algorithm>

namespace clumen::stabilize {

void CameraPath::Course::follow(const Motion& motion, double smoothing) {
    // A least-squares line through the latest `n` frames has these gains.
    const double n = std::min(++frames + 1.0, std::max(3 * smoothing, 2.0));
    const Motion miss = motion - velocity - offset;
    velocity = velocity + miss * (6 / (n * (n + 1)));
    offset = miss * (2 * (2 * n - 1) / (n * (n + 1)) - 1);
}

void CameraPath::Zoom::step() {
    constexpr double rate = 0.12;
    eased += rate * (goal - eased);
    crop += rate * (eased - crop);
}

/// For the frames that are known, and some more.
std::vector<Waypoint> CameraPath::forecast(const Optics& optics, std::span<const Step> ahead,
                                           const Style& style) {
    std::vector<Waypoint> waypoints;
    Course course = course_;
    for (const Step& step : ahead) {
        const bool opens = waypoints.empty() && past_.empty();
        const Motion motion = opens ? Motion{} : step.motion.value_or(course.velocity);
        if (!opens) course.follow(motion, style.smoothing);
        if (waypoints.empty()) course_ = course;
        // Only the first is acted on, so only it need be exact.
        waypoints.push_back(
            {waypoints.empty() ? optics.then(correction_, motion) : waypoints.back().still + motion});
    }
    const Motion last = waypoints.back().still;
    // A few frames say little of a pan.
    const Motion velocity = course.velocity * std::min(course.frames / (style.smoothing + 1), 1.0);
    // A swing carries on for a frame, and then falls back to the course.
    const Motion swing = ahead.back().motion.value_or(velocity) - velocity;
    for (int n = 1; n <= 2 * style.smoothing; ++n)
        waypoints.push_back(
            {last + velocity * n + swing * -std::expm1(-n) + course.offset * -std::expm1(-n / 5.0)});
    return waypoints;
}

void CameraPath::choose_zoom(const Corridor& corridor, std::span<const Step> ahead,
                             std::span<const Motion> wanted, const Style& style) {
    /// Less than this is the tracker's noise. The rest is given room for worse to come.
    constexpr double noise = 0.0015;
    constexpr double headroom = 2.5;
    constexpr double frames_to_relax = 300;

    double needed = 0;
    for (size_t n = 0; n < ahead.size(); ++n)
        needed = std::max(needed, corridor.overhang({0, wanted[n], ahead[n].sweep}));
    const double most = style.crop / (1 + Corridor::breathing);
    const double goal = style.adapts ? std::clamp(headroom * (needed - noise), 0.0, most) : most;
    // A jump goes unseen at a cut, if enough of the new shot is known to judge it.
    if (past_.empty() && (ahead.size() > 4 || !style.adapts)) zoom_ = {goal, goal, goal};
    zoom_.goal = std::clamp(zoom_.goal - most / frames_to_relax, goal, most);
    zoom_.step();
}

void CameraPath::add_walls(const Corridor& corridor, std::span<const Step> ahead,
                           std::vector<Waypoint>& waypoints) const {
    Zoom zoom = zoom_;
    for (size_t n = 0; n < waypoints.size(); ++n, zoom.step()) {
        // A forecast is only nudged, towards the middle, which keeps a margin for its being wrong.
        const bool known = n < ahead.size();
        waypoints[n].walls =
            known ? corridor.walls(zoom.crop, ahead[n].sweep) : corridor.walls(0.35 * zoom.crop, {});
        if (!known)
            for (Wall& wall : waypoints[n].walls) wall.hardness = 0.007;
    }
}

View CameraPath::next(const Optics& optics, std::span<const Step> ahead, const Style& style) {
    if (ahead.front().starts_shot) {
        past_.clear();
        correction_ = {};
        course_ = {};
    }
    ahead = {ahead.begin(), std::ranges::find_if(ahead.subspan(1), &Step::starts_shot)};
    const Corridor corridor(optics);
    const double stiffness = std::pow(style.smoothing, 4);
    std::vector<Waypoint> waypoints = forecast(optics, ahead, style);
    choose_zoom(corridor, ahead, smooth_path(past_, waypoints, stiffness), style);
    add_walls(corridor, ahead, waypoints);

    const Motion& still = waypoints.front().still;
    const Motion move = smooth_path(past_, waypoints, stiffness).front() - still;
    const View view = corridor.inside({zoom_.crop, optics.then(move, still), ahead.front().sweep});
    correction_ = view.correction;
    const Motion made = optics.then(correction_, optics.undone(still));
    past_ = past_.empty() ? std::vector{Motion{}} : std::vector{made * -1, Motion{}};
    return view;
}

}  // namespace clumen::stabilize

#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "modules/stabilize/corridor.h"

namespace clumen::stabilize {

/// What is known of one frame.
struct Step {
    /// Of the picture, since the frame before. Where it is not known, the camera is taken to have kept its
    /// course.
    std::optional<Motion> motion;
    Sweep sweep;
    /// It has nothing to do with the frame before.
    bool starts_shot = false;
};

struct Style {
    /// In frames. Movement with a period of less than about six times this is taken for shake.
    double smoothing = 0;
    /// The most of the width and height that a view may leave out.
    double crop = 0;
    /// Crops only as much as the shake calls for.
    bool adapts = true;
};

/// Steers a steady camera within the frames of a shaky one. For each frame it plans a smooth path through all
/// that is known and a forecast of what is not, and takes that path's first step.
class CameraPath {
public:
    /// `ahead` is the next frame to show, and any that are known after it.
    View next(const Optics& optics, std::span<const Step> ahead, const Style& style);

private:
    /// Holt's level and trend of the shaky path.
    struct Course {
        /// From the path to its level.
        Motion offset;
        Motion velocity;
        int64_t frames = 0;

        void follow(const Motion& motion, double smoothing);
    };

    /// The crop eases towards a goal, which rises at once and falls slowly.
    struct Zoom {
        double goal = 0;
        double eased = 0;
        double crop = 0;

        void step();
    };

    std::vector<Waypoint> forecast(const Optics& optics, std::span<const Step> ahead, const Style& style);
    void choose_zoom(const Corridor& corridor, std::span<const Step> ahead, std::span<const Motion> wanted,
                     const Style& style);
    void add_walls(const Corridor& corridor, std::span<const Step> ahead,
                   std::vector<Waypoint>& waypoints) const;

    /// Where the steady camera was in this shot's last two frames, from where it was in the last.
    std::vector<Motion> past_;
    Motion correction_;
    Course course_;
    Zoom zoom_;
};

}  // namespace clumen::stabilize

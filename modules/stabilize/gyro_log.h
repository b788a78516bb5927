#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "modules/stabilize/motion.h"

namespace clumen::stabilize {

/// A gyro's samples, in its own axes and units.
class GyroLog {
public:
    /// At least two samples, whose times, in seconds, do not fall.
    GyroLog(std::vector<double> times, std::vector<Vec3> rates, double unit);

    double start() const { return times_.front(); }
    double end() const { return times_.back(); }
    /// Radians a second to one of its units, or zero if it does not say.
    double unit() const { return unit_; }

    /// The integral of the rates up to `time`. Over a frame or two, its change is the rotation vector.
    Vec3 angle(double time) const;

private:
    std::vector<double> times_;
    std::vector<Vec3> rates_;
    std::vector<Vec3> angles_;
    double unit_;
};

/// Which of a gyro's axes point right, down and forward for the camera.
struct GyroAxes {
    std::array<int, 3> index{0, 1, 2};
    std::array<int, 3> sign{1, 1, 1};

    /// Such as "-y,-x,-z". Throws, saying what would be right.
    static GyroAxes parse(std::string_view text);
    std::string text() const;

    /// From the gyro's axes to the camera's.
    Vec3 operator()(Vec3 turn) const;
    bool is_mirrored() const;
    bool operator==(const GyroAxes&) const = default;
};

}  // namespace clumen::stabilize

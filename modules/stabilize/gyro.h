#pragma once

#include <memory>

#include <clumen/image/frame.h>

#include "modules/stabilize/camera_path.h"
#include "modules/stabilize/gyro_sync.h"
#include "modules/stabilize/motion_fit.h"

namespace clumen::stabilize {

/// A log, and what the user has said of it. What is left out is found from the picture.
struct GyroSetup {
    std::string name;
    std::shared_ptr<const GyroLog> log;
    /// Empty to take the stream's.
    std::vector<double> frame_times;
    /// Seconds from a frame's time to when the log has its first row, give or take `reach`.
    double offset = 0;
    double reach = 0;
    std::optional<GyroAxes> axes;
    /// Radians a second to one of the log's units.
    std::optional<double> unit;
    /// Seconds.
    std::optional<double> readout;
    std::optional<Optics> optics;

    bool is_complete() const { return reach == 0 && axes && optics; }
};

/// One stream's use of a gyro log.
class Gyro {
public:
    Gyro(std::shared_ptr<const GyroSetup> setup, const Extent& extent);

    /// For each frame in turn, with its seconds into the recording. Returns its time on the log's clock,
    /// before the offset. Throws if the frame times run out, or a complete setup misses the log.
    double add(double position, const Measurement& seen);

    /// Nothing until the log has been matched to the picture, or where it does not reach.
    std::optional<Step> step(double time_before, double time) const;
    const Optics& optics() const { return optics_; }
    /// Adds what has been found.
    void describe(Metadata& metadata) const;

private:
    double time_of(double position);
    void adopt(const GyroFit& fit);
    void learn_readout(double time, const Measurement& seen);
    void report(double time);
    bool covers(double time) const;
    Motion motion(double from, double to) const;
    double readout() const;

    std::shared_ptr<const GyroSetup> setup_;
    Extent extent_;
    GyroSync sync_;
    std::optional<GyroFit> fit_;
    double unit_ = 1;
    Optics optics_;

    /// From the frames' clock to the log's.
    double base_ = 0;
    /// Of the latest frame.
    std::optional<double> position_;
    size_t index_ = 0;
    double time_ = 0;
    double period_ = 0;

    /// Sums for the readout time: of the strain that it would cause, times that seen and times itself.
    double strain_products_ = 0;
    double strain_squares_ = 0;
    bool reported_ = false;
    bool warned_of_end_ = false;
};

}  // namespace clumen::stabilize

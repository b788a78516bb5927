#pragma once

#include <deque>

#include "modules/stabilize/gyro.h"

namespace clumen::stabilize {

/// The host's share of one stream: what is measured of each frame goes in, and some frames later its view
/// comes out.
class Stabilizer {
public:
    /// `gyro` may be null. `readout`, in seconds, is for frames that it does not serve.
    Stabilizer(const Extent& extent, std::shared_ptr<const GyroSetup> gyro, double readout);

    /// `position` is the frame's seconds into the recording. `tracks` may be empty.
    void add(double position, const Tracks& tracks);
    /// Of the oldest frame that has been added and not yet shown. It adds what was found to `metadata`.
    View next(const Style& style, Metadata& metadata);

    const Optics& optics() const { return gyro_ ? gyro_->optics() : flat_; }

private:
    struct Seen {
        Step step;
        /// Seconds: of the frame before, and its own.
        double time_before = 0;
        double time = 0;
    };

    Sweep tracked_sweep(size_t index) const;

    Optics flat_;
    MotionFit fit_;
    std::optional<Gyro> gyro_;
    double readout_;
    CameraPath path_;
    std::deque<Seen> waiting_;
    std::optional<double> time_;
    /// How many frames in a row have had no motion to measure.
    int64_t lost_ = 0;
};

}  // namespace clumen::stabilize

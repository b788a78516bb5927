#pragma once

#include <cstdint>

#include "modules/stabilize/gyro_log.h"

namespace clumen::stabilize {

/// How a log and a picture go together.
struct GyroFit {
    /// Seconds, from a frame's time to when the log has its middle row.
    double offset = 0;
    GyroAxes axes;
    /// How many pixels the whole picture moves for one unit of the log's angle.
    double gain = 0;
    /// The share of the picture's shake that the log accounts for.
    double explained = 0;
};

/// Finds a gyro's time offset, axes and scale, by trying them all against the tracked motion. It compares
/// changes of motion, which a gyro's bias and the camera's travel leave alone, and keeps only running sums.
class GyroSync {
public:
    /// Tries the offsets within `reach` of `offset`. `log` must outlive it.
    GyroSync(const GyroLog& log, double offset, double reach, std::optional<GyroAxes> axes);

    /// For each frame in turn: its time, and its motion since the one before, if that is known.
    void add(double time, const std::optional<Motion>& motion);

    /// The latest that was too good to be chance.
    const std::optional<GyroFit>& fit() const { return fit_; }
    /// How many frames have shaken enough to judge by.
    int64_t evidence() const { return evidence_; }

private:
    using Three = std::array<double, 3>;

    struct Candidate {
        double offset = 0;
        /// The log's angle at the latest frame, and its change since the one before.
        Vec3 angle;
        Vec3 turn;
        /// Sums of products of changes: of the log's with themselves, and of the picture's with the log's.
        Three squares{};
        std::array<Three, 3> products{};
    };

    GyroFit best_of(const Candidate& candidate) const;
    GyroFit judge(const Candidate& candidate, const GyroAxes& axes) const;
    void choose();

    const GyroLog& log_;
    std::optional<GyroAxes> axes_;
    std::vector<Candidate> candidates_;
    std::optional<Vec3> turn_;
    double squares_ = 0;
    int64_t evidence_ = 0;
    std::optional<GyroFit> fit_;
};

}  // namespace clumen::stabilize

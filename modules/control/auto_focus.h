#pragma once

#include <map>

#include "modules/control/statistics.h"

namespace clumen {

enum class FocusState { Idle, Searching, Focused, Failed };

/// One frame's focus measure over a region.
struct FocusReading {
    double position = 0;
    /// The squared gradient over the squared level, so that it does not depend on the exposure.
    double sharpness = 0;
    /// Before the sensor's gain, so that it says how noisy the reading is.
    double level = 0;

    static FocusReading of(const FrameStatistics& statistics, const Region& region);
};

/// Contrast autofocus: a coarse sweep, then a fine one around its peak. The lens moves every frame without
/// waiting for results, since each reading says where the lens really was.
class AutoFocus {
public:
    /// The ends of the lens's travel.
    AutoFocus(double far, double near) : far_(far), near_(near) {}

    /// Takes each frame's reading, and gives the position to ask for, if the lens is to move. With
    /// `continuous`, a change in the scene starts another search.
    std::optional<double> update(const FocusReading& reading, bool continuous);

    FocusState state() const;

private:
    /// Sharpness by position.
    using Readings = std::map<double, double>;
    enum class Phase { Waiting, Coarse, Fine, Arriving, Watching };

    void enter(Phase phase);
    void start_sweep(Phase phase, double from, double to, int steps);
    std::optional<double> sweep(const FocusReading& reading);
    double end_sweep();
    bool is_past_peak() const;
    Readings::const_iterator best() const;
    double peak() const;

    double far_;
    double near_;
    Phase phase_ = Phase::Waiting;
    /// Frames in this phase; while waiting, those for which the scene has been steady.
    int frames_ = 0;
    /// The frame before while waiting, the start of a search during it, and then the frame in focus.
    FocusReading reference_;
    bool found_ = false;

    double from_ = 0;
    double to_ = 0;
    int steps_ = 0;
    Readings sharpness_;
};

}  // namespace clumen

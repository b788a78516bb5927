// What exposure control and autofocus need of a camera. docs/cameras.md shows how to bring your own.
#pragma once

#include <optional>

#include <clumen/base/ref.h>

namespace clumen {

/// What a sensor and its lens are set to. A control that is missing, or is to be left alone, is unset.
struct SensorSettings {
    /// Seconds.
    std::optional<double> exposure;
    /// A factor, where 1 is no gain.
    std::optional<double> gain;
    /// The lens's place in its travel, from 0 (far) to 1 (near).
    std::optional<double> focus;

    bool operator==(const SensorSettings&) const = default;
};

/// The ends of each control's range in the present mode.
struct SensorLimits {
    SensorSettings least;
    SensorSettings most;
};

/// A camera's controls. Whoever captures frames attaches it to them, and a pipeline then steers it. Calls
/// come from the thread that pushes, which need not be the one that captures.
class CLUMEN_API SensorControl : public RefCounted {
public:
    virtual SensorLimits limits() const = 0;

    /// Asks for values that are to reach one frame together, as soon as they can. It must not block. The
    /// sensor may round them: each frame's `Capture` says what it really had.
    virtual void request(const SensorSettings& settings) = 0;
};

/// How a frame was taken.
struct Capture {
    SensorSettings settings;
    /// Null where nothing can be changed, as in a file.
    Ref<SensorControl> control;
};

}  // namespace clumen

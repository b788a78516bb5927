#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "modules/v4l2/sensor_model.h"

namespace clumen::v4l2 {

enum class MemoryKind { Automatic, Mmap, DmaBuf };

/// What the user says of a camera, beyond its mode. docs/cameras.md describes each.
struct Options {
    /// A sub-device's file, part of an entity's name, or "none". Empty leaves it to the media graph.
    std::string sensor;
    std::string lens;

    /// These beat what is known of the sensor's model.
    std::optional<GainLaw> gain_law;
    std::optional<int> exposure_delay;
    std::optional<int> gain_delay;
    std::optional<int> focus_delay;
    /// In the mode's codes.
    std::optional<double> black_level;
    /// Seconds.
    std::optional<double> line_time;

    MemoryKind memory = MemoryKind::Automatic;
    int buffers = 8;
    std::chrono::duration<double> timeout{5};

    /// Takes "KEY=VALUE", as users type it.
    void set(std::string_view setting);
};

}  // namespace clumen::v4l2

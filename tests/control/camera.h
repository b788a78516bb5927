#pragma once

#include <deque>

#include <clumen/clumen.h>

#include "modules/io/simulated_sensor.h"
#include "tests/support/fixtures.h"

namespace clumen::test {

/// The simulated sensor, steered by a pipeline.
struct Camera {
    /// `scene` is what follows "sim:", and `handlers` come after the black level.
    explicit Camera(std::string_view scene, const std::string& handlers = "white-balance ! exposure ! focus",
                    Rational rate = io::default_rate)
        : sensor({.pixels = "rggb10", .width = 640, .height = 360, .rate = rate},
                 io::SensorModel::parse(scene)),
          pipeline(context(), "black-level ! " + handlers) {
        pipeline.configure(sensor.info().format, {"rggb16"});
    }

    /// Films up to frame `number`, if it has not yet, and gives that one.
    const Frame& frame(size_t number) {
        while (frames.size() <= number) {
            pipeline.push(sensor.read().value_or(Frame()));
            frames.push_back(pipeline.pull().value_or(Frame()));
        }
        return frames[number];
    }

    double value(size_t number, const char* key) { return frame(number).metadata.at(key).at(0); }
    SensorSettings settings(size_t number) { return frame(number).capture.settings; }
    /// Time multiplied by gain.
    double exposure(size_t number) {
        return settings(number).exposure.value_or(0) * settings(number).gain.value_or(0);
    }
    double lens(size_t number) { return settings(number).focus.value_or(-1); }

    io::SimulatedSensor sensor;
    Pipeline pipeline;
    std::deque<Frame> frames;
};

}  // namespace clumen::test

#include <cmath>

#include <clumen/pipeline/graph.h>

#include "modules/control/upstream.h"
#include "modules/isp/noise_estimate.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {
namespace {

/// A pixel of about 1.1 microns: a well of 4,000 electrons, and 3 of read noise.
constexpr NoiseModel small_sensor{1.0 / 4000, 3.0 / 4000};
/// Noise alone puts two blocks 8 variances apart, on average. Their weight ends at this many.
constexpr double cut_off = 30;

/// The noise of one frame, as the stage sees it.
struct FrameNoise {
    NoiseModel sensor;
    std::array<double, 3> gains;
    double excess = 1;

    double slope(int colour) const { return excess * sensor.shot * gains[colour]; }
    /// Never zero, since kernels divide by it.
    double offset(int colour) const { return excess * std::pow(sensor.read * gains[colour], 2) + 1e-20; }

    double codes_at_mid_grey() const {
        constexpr double grey = 0.18;
        constexpr double srgb_slope = 1.195;
        return 255 * srgb_slope * std::sqrt(slope(1) * grey + offset(1));
    }
};

/// Works out each frame's noise.
struct NoiseSource {
    NoiseModel model;
    bool tuned;
    /// The standard deviation of rounding to the input's codes.
    double rounding;
    Upstream upstream;

    FrameNoise modelled(const FrameState& frame) const {
        const auto chosen = [&](const char* name, double otherwise) {
            return frame.settings.is_set(name) ? frame.settings.number(name) : otherwise;
        };
        const double gain = chosen("gain", frame.capture.settings.gain.value_or(1));
        return {{gain * chosen("shot", model.shot), std::hypot(gain * chosen("read", model.read), rounding)},
                upstream.gains(frame)};
    }

    /// The picture has the last word unless both the model and the gain are known.
    FrameNoise operator()(const FrameState& frame) const {
        FrameNoise noise = modelled(frame);
        const bool known = is_given(frame.settings) || (tuned && frame.capture.settings.gain);
        if (const auto excess = frame.notes.find(excess_noise_note); !known && excess != frame.notes.end())
            noise.excess = excess->second[0];
        return noise;
    }

    static bool is_given(const Settings& settings) {
        return settings.is_set("shot") || settings.is_set("read") || settings.is_set("gain");
    }
};

class RawDenoise : public TunedHandler {
public:
    using TunedHandler::TunedHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const std::optional<NoiseModel> tuned = tuning(settings)->noise;
        const NoiseSource noise_of{tuned.value_or(small_sensor), tuned.has_value(),
                                   picture.codes.scale / std::sqrt(12.0), Upstream(picture)};
        if (!NoiseSource::is_given(settings))
            estimate_noise(
                graph, picture,
                {3, [=](const FrameState& frame) {
                     const FrameNoise noise = noise_of.modelled(frame);
                     return std::vector{noise.slope(1), noise.offset(1), noise_of.upstream.saturation(frame)};
                 }});
        const auto report = [=](const FrameState& frame, auto /*statistics*/) {
            frame.metadata[keys::noise] = {noise_of(frame).codes_at_mid_grey()};
        };
        graph.add(HostStep{.label = "noise level", .run = report, .history = 0});

        const auto derive = [=, order = picture.order](const FrameState& frame) {
            const FrameNoise noise = noise_of(frame);
            const double scale = cut_off * std::pow(frame.settings.number("strength"), 2);
            std::vector<double> k;
            for (int site = 0; site < 4; ++site) {
                const int colour = color_at(order, site);
                k.insert(k.end(), {scale * noise.slope(colour), scale * noise.offset(colour) + 1e-20});
            }
            return k;
        };
        const int radius = settings.integer("radius");
        picture.planes =
            graph.add({.source = CLSource::builtin("isp/raw_denoise.cl"),
                       .function = "raw_denoise",
                       .inputs = {Operand::window(picture.planes, 2 * radius + 1, 2 * radius + 1)},
                       .coefficients = {8, derive},
                       .constants = {radius, is_green(picture.order, 1)}});
        return picture;
    }
};

}  // namespace

HandlerInfo raw_denoise_handler() {
    return {
        .name = "raw-denoise",
        .summary = "Removes noise from Bayer data, by the sensor's noise model and the frame's gain",
        .accepts = {.models = {ColorModel::Mosaic}},
        .parameters =
            {{.name = "strength",
              .help = "Multiplies the noise's standard deviation",
              .initial = 1.0,
              .maximum = 8,
              .live = true},
             {.name = "radius",
              .type = Parameter::Type::Integer,
              .help = "How many 2x2 blocks it looks each way",
              .initial = 1.0,
              .minimum = 1,
              .maximum = 2},
             {.name = "shot",
              .help = "Variance of white at a gain of 1; else the tuning's, or 1/4000",
              .maximum = 1,
              .live = true},
             {.name = "read",
              .help = "Standard deviation of black at a gain of 1; else the tuning's, or 3/4000",
              .maximum = 1,
              .live = true},
             {.name = "gain",
              .help =
                  "The sensor's gain; else the frame's own. With none of these three, the noise is measured",
              .maximum = 4096,
              .live = true},
             tuning_parameter()},
        .create = create_handler<RawDenoise>,
    };
}

}  // namespace clumen

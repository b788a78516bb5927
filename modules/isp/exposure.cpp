#include <algorithm>

#include "modules/control/auto_exposure.h"
#include "modules/control/exposure_split.h"
#include "modules/control/metadata_keys.h"
#include "modules/isp/control_handler.h"

namespace clumen {
namespace {

/// A parameter that is a number or a word such as `auto`.
std::optional<double> number_if_any(const Settings& settings, std::string_view name) {
    const auto* number = std::get_if<double>(&settings.value(name));
    return number ? std::optional(*number) : std::nullopt;
}

ExposureRules rules_of(const Settings& settings) {
    const std::string& flicker = settings.text("flicker");
    return {number_if_any(settings, "time"), number_if_any(settings, "gain"),
            number_if_any(settings, "max-time").value_or(HUGE_VAL),
            number_if_any(settings, "max-gain").value_or(HUGE_VAL),
            flicker == "off"  ? 0.0
            : flicker == "50" ? 50
                              : 60};
}

Metering metering_of(const Settings& settings) {
    using enum Metering::Pattern;
    const std::string& name = settings.text("metering");
    // Giving a region is asking for it to be metered.
    const bool spot = settings.is_set("metering") ? name == "spot" : settings.is_set("region");
    return {spot                ? Spot
            : name == "average" ? Average
                                : Centre,
            region_of(settings), settings.text("highlights") == "protect"};
}

/// Fixing both time and gain takes over from a mode that was only the default.
std::string mode_of(const Settings& settings) {
    const bool all_fixed = number_if_any(settings, "time") && number_if_any(settings, "gain");
    return all_fixed && !settings.is_set("mode") ? "manual" : settings.text("mode");
}

/// Steers the frame's camera, if it has one, and decides the frame's digital gain.
struct ExposureLoop {
    ZoneShading shading;
    /// Whether the picture has been white-balanced since it was measured.
    bool balanced;
    VendorStep vendor;

    AutoExposure automatic;
    /// A lock holds it, while the camera gets there and compensation still applies.
    std::optional<ExposureTarget> target;
    /// The metered level for an exposure of 1.
    std::optional<double> brightness;
    double digital_gain = 1;
    SensorSettings requested;

    void operator()(const FrameState& frame, const FrameStatistics* statistics) {
        const Settings& settings = frame.settings;
        const std::string mode = mode_of(settings);
        const bool deciding = statistics && (mode == "auto" || (mode == "locked" && frame.index == 0));
        if (statistics) {
            const ExposureTarget latest = measure(frame, *statistics);
            if (deciding) target = latest;
        }
        if (mode == "manual")
            set_by_hand(frame);
        else if (deciding && vendor)
            obey(frame, vendor(frame, *statistics));
        else if (target && !vendor)
            follow(frame, *target);
        const double applied = number_if_any(settings, "digital-gain").value_or(digital_gain);

        const SensorSettings& taken = frame.capture.settings;
        frame.metadata[keys::digital_gain] = frame.notes[keys::digital_gain] = {applied};
        if (taken.exposure) frame.metadata[keys::exposure_time] = {*taken.exposure};
        if (taken.gain) frame.metadata[keys::sensor_gain] = {*taken.gain};
        if (brightness) frame.metadata[keys::exposure_level] = {*brightness * exposure_of(taken) * applied};
    }

    ExposureTarget measure(const FrameState& frame, const FrameStatistics& statistics) {
        Gains balance{1, 1, 1};
        double temperature = usual_temperature;
        if (balanced) {
            std::ranges::copy(frame.metadata.at(keys::white_balance_gains), balance.begin());
            temperature = frame.metadata.at(keys::temperature)[0];
        }
        const Reading reading =
            meter(shading.corrected(statistics, temperature), metering_of(frame.settings), balance);
        brightness = reading.level / exposure_of(statistics.taken);
        return automatic.update(statistics, reading);
    }

    void follow(const FrameState& frame, const ExposureTarget& goal) {
        const Settings& settings = frame.settings;
        const auto& [taken, control] = frame.capture;
        const double bias = std::exp2(settings.number("compensation"));
        const double shortfall = goal.picture / exposure_of(taken);
        // A gain under 1 would turn what the sensor saturated grey, so only the user may ask for one.
        const auto allowed = [&](double gain) {
            return std::clamp(gain, 1.0, settings.number("max-digital-gain"));
        };
        const SensorSettings wanted =
            control ? split_exposure(goal.sensor * bias, rules_of(settings), control->limits(), taken)
                    : SensorSettings{};
        digital_gain = wanted == SensorSettings{} ? allowed(shortfall) * bias : allowed(shortfall * bias);
        request(frame, wanted);
    }

    void set_by_hand(const FrameState& frame) {
        target.reset();
        digital_gain = std::exp2(frame.settings.number("compensation"));
        const auto& [taken, control] = frame.capture;
        if (!control) return;
        const ExposureRules rules = rules_of(frame.settings);
        const SensorSettings possible = split_exposure(exposure_of(taken), rules, control->limits(), taken);
        request(frame,
                {rules.time ? possible.exposure : std::nullopt, rules.gain ? possible.gain : std::nullopt});
    }

    void obey(const FrameState& frame, const VendorAlgorithm::Result& result) {
        digital_gain = result.digital_gain.value_or(digital_gain);
        request(frame, {result.request.exposure, result.request.gain});
    }

    void request(const FrameState& frame, const SensorSettings& wanted) {
        if (wanted != SensorSettings{} && std::exchange(requested, wanted) != wanted)
            frame.capture.control->request(wanted);
    }
};

class Exposure : public ControlHandler {
public:
    using ControlHandler::ControlHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        // Time and gain are live, so a plan that is manual only because of them must be ready to meter.
        const bool measured = settings.text("mode") != "manual";
        replan_for(measured ? std::set<std::string>{} : std::set<std::string>{"auto"});
        ControlLink link(graph, picture, info().name);
        link.add_loop(ExposureLoop{link.shading(tuning(settings)), link.comes_after("white-balance"),
                                   link.vendor_step(settings, &clumen_control_algorithm::exposure)},
                      measured);
        const auto derive = [](const FrameState& frame) { return frame.notes.at(keys::digital_gain); };
        picture.planes = graph.add_each({.source = CLSource::builtin("isp/exposure.cl"),
                                         .function = "digital_gain",
                                         .coefficients = {1, derive}},
                                        picture.planes);
        return link.pass_on(std::move(picture));
    }
};

Parameter choice(std::string name, std::string help, std::vector<std::string> choices, double least = 0,
                 double most = 0) {
    return {.name = std::move(name),
            .type = Parameter::Type::Choice,
            .help = std::move(help),
            .initial = choices.front(),
            .minimum = least,
            .maximum = most,
            .choices = choices,
            .live = true};
}

}  // namespace

HandlerInfo exposure_handler() {
    return {
        .name = "exposure",
        .summary = "Sets a camera's time and gain, and makes up the rest with digital gain",
        .accepts = {.models = {ColorModel::Mosaic, ColorModel::Rgb}, .linear = true},
        .parameters = with_control_parameters(
            {choice("mode", "Whether to follow the light, hold the present values, or take only those given",
                    {"auto", "locked", "manual"}),
             {.name = "compensation",
              .help = "Stops brighter",
              .initial = 0.0,
              .minimum = -8,
              .maximum = 8,
              .live = true},
             choice("metering", "Which part of the picture counts most", {"centre", "average", "spot"}),
             region_parameter("The spot", Metering().spot),
             choice("highlights", "Whether to darken the picture so that white surfaces do not clip",
                    {"protect", "ignore"}),
             choice("flicker", "The mains frequency in hertz, whose flicker the time is to cancel",
                    {"off", "50", "60"}),
             choice("time", "The camera's exposure time in seconds", {"auto"}, 1e-6, 1000),
             choice("gain", "The camera's gain", {"auto"}, 0.1, 1024),
             choice("digital-gain", "What the picture is multiplied by", {"auto"}, 0.001, 1024),
             choice("max-time", "The longest automatic time, which limits motion blur", {"sensor"}, 1e-6,
                    1000),
             choice("max-gain", "The camera's greatest automatic gain", {"sensor"}, 0.1, 1024),
             {.name = "max-digital-gain",
              .help = "The greatest automatic digital gain",
              .initial = 8.0,
              .minimum = 1,
              .maximum = 1024,
              .live = true}}),
        .create = create_handler<Exposure>,
    };
}

}  // namespace clumen

#include <algorithm>

#include <clumen/base/log.h>
#include <clumen/pipeline/lower/linear.h>

#include "modules/analysis/subjects.h"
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
                                : Center,
            region_of(settings), settings.enabled("protect-highlights")};
}

bool meters_regions(const Settings& settings) {
    return settings.text("metering") == "regions";
}

/// Fixing both time and gain takes over from a mode that was only the default.
std::string exposure_mode(const Settings& settings) {
    const bool all_fixed = number_if_any(settings, "time") && number_if_any(settings, "gain");
    return all_fixed && !settings.is_set("mode") ? "manual" : settings.text("mode");
}

double bias_of(const Settings& settings) {
    return std::exp2(settings.number("compensation"));
}

/// What a lock holds, while the camera gets there and compensation still applies.
struct Aim {
    std::optional<ExposureTarget> target;
    /// Before compensation.
    double digital_gain = 1;
    /// Whether the frames give their time. A target for those that do means nothing for the others.
    bool timed = false;
};

/// What outlasts a plan and a stream.
struct ExposureMemory {
    std::optional<Aim> aim;
    bool warned = false;
};

/// Steers the frame's camera, if it has one, and decides the frame's digital gain.
struct ExposureLoop {
    ZoneShading shading;
    /// Whether the picture has been white-balanced since it was measured.
    bool balanced;
    VendorStep vendor;
    std::shared_ptr<ExposureMemory> memory;
    Subjects subjects;

    AutoExposure automatic;
    Aim aim;
    /// The metered level for an exposure of 1.
    std::optional<double> brightness;
    SensorSettings requested;

    void operator()(const FrameState& frame, const FrameStatistics* statistics) {
        const Settings& settings = frame.settings;
        const SensorSettings& taken = frame.capture.settings;
        const std::string mode = exposure_mode(settings);
        warn_if_no_camera(frame);
        aim.timed = taken.exposure.has_value();
        const bool held =
            mode == "locked" && memory->aim && (frame.index > 0 || memory->aim->timed == aim.timed);
        if (held) aim = *memory->aim;
        const bool deciding = statistics && mode != "manual" && !held;
        if (statistics) {
            const ExposureTarget latest = measure(frame, *statistics);
            if (deciding) aim.target = latest;
        }
        if (mode == "manual")
            set_by_hand(frame);
        else if (deciding && vendor)
            ask_vendor(frame, *statistics);
        else if (aim.target && !vendor)
            follow(frame, *aim.target);
        memory->aim = aim;

        const double applied =
            number_if_any(settings, "digital-gain").value_or(aim.digital_gain * bias_of(settings));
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
        Metering metering = metering_of(frame.settings);
        if (meters_regions(frame.settings)) metering.subjects = subjects.of(frame);
        const Reading reading = meter(shading.corrected(statistics, temperature), metering, balance);
        brightness = reading.level / exposure_of(statistics.taken);
        return automatic.update(statistics, reading);
    }

    void warn_if_no_camera(const FrameState& frame) const {
        const ExposureRules rules = rules_of(frame.settings);
        if ((rules.time || rules.gain) && !frame.capture.control && !std::exchange(memory->warned, true))
            log(LogLevel::Warning,
                "exposure: time and gain are a camera's, and the frames come with none to set; use "
                "compensation or digital-gain");
    }

    void follow(const FrameState& frame, const ExposureTarget& goal) {
        const Settings& settings = frame.settings;
        const SensorSettings& taken = frame.capture.settings;
        const double bias = bias_of(settings);
        const double shortfall = goal.picture / exposure_of(taken);
        // A gain under 1 would turn what the sensor saturated grey, so only the user may ask for one.
        const auto allowed = [&](double gain) {
            return std::clamp(gain, 1.0, settings.number("max-digital-gain"));
        };
        // A fixed digital gain makes up for nothing, so the sensor must give exactly the rest.
        const std::optional<double> fixed = number_if_any(settings, "digital-gain");
        const double at_sensor = fixed ? goal.picture / *fixed : goal.sensor;
        const SensorSettings wanted =
            split_exposure(at_sensor * bias, rules_of(settings), limits_of(frame), taken);
        aim.digital_gain = wanted == SensorSettings{} ? allowed(shortfall) : allowed(shortfall * bias) / bias;
        request(frame, wanted);
    }

    /// The time and gain that the user has given, as near as the camera can.
    static SensorSettings fixed_settings(const FrameState& frame) {
        const ExposureRules rules = rules_of(frame.settings);
        const SensorSettings possible = narrowed(limits_of(frame), rules).most;
        return {rules.time ? possible.exposure : std::nullopt, rules.gain ? possible.gain : std::nullopt};
    }

    void set_by_hand(const FrameState& frame) {
        aim = {.timed = aim.timed};
        request(frame, fixed_settings(frame));
    }

    void ask_vendor(const FrameState& frame, const FrameStatistics& statistics) {
        const Settings& settings = frame.settings;
        const VendorAlgorithm::Result result =
            vendor(frame, statistics, narrowed(limits_of(frame), rules_of(settings)));
        aim.digital_gain = result.digital_gain.value_or(aim.digital_gain);
        if (settings.is_set("max-digital-gain"))
            aim.digital_gain = std::min(aim.digital_gain, settings.number("max-digital-gain"));
        const SensorSettings fixed = fixed_settings(frame);
        request(frame, {fixed.exposure ? fixed.exposure : result.request.exposure,
                        fixed.gain ? fixed.gain : result.request.gain});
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
        const VendorStep vendor = link.vendor_step(settings, &clumen_control_algorithm::exposure);
        if (vendor) link.warn_of_unused(settings, {"metering", "region", "protect-highlights", "flicker"});
        link.add_loop(ExposureLoop{link.shading(tuning(settings)), link.comes_after("white-balance"), vendor,
                                   memory_, Subjects(graph, picture, meters_regions(settings))},
                      measured, /*adapts=*/measured && !number_if_any(settings, "digital-gain"));
        const auto derive = [](const FrameState& frame) {
            const double gain = frame.notes.at(keys::digital_gain)[0];
            return std::vector<double>{gain, 0, gain, 0, gain, 0, gain, 0};
        };
        picture.planes = apply_gains(graph, {}, picture.planes, {8, derive});
        return link.pass_on(std::move(picture));
    }

private:
    std::shared_ptr<ExposureMemory> memory_ = std::make_shared<ExposureMemory>();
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
        .accepts = {.models = {ColorModel::Mosaic, ColorModel::Rgb, ColorModel::Gray}, .linear = true},
        .parameters = with_control_parameters(
            {choice("mode", "Whether to follow the light, hold the present values, or take only those given",
                    {"auto", "locked", "manual"}),
             {.name = "compensation",
              .help = "Stops brighter",
              .initial = 0.0,
              .minimum = -8,
              .maximum = 8,
              .live = true},
             choice("metering", "Which part of the picture counts most; regions are those that analyze finds",
                    {"center", "average", "spot", "regions"}),
             region_parameter("The spot", Metering().spot),
             {.name = "protect-highlights",
              .type = Parameter::Type::Switch,
              .help = "Whether to darken the picture so that white surfaces do not clip",
              .initial = 1.0,
              .live = true},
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

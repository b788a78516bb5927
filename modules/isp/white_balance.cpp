#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/linear.h>

#include "modules/control/auto_white_balance.h"
#include "modules/control/metadata_keys.h"
#include "modules/isp/control_handler.h"

namespace clumen {
namespace {

bool has_manual_light(const Settings& settings) {
    return settings.is_set("r") || settings.is_set("b") || settings.is_set("temperature");
}

/// Setting a gain takes over from a mode that was only the default.
std::string mode_of(const Settings& settings, const std::string& usual) {
    if (settings.is_set("mode")) return settings.text("mode");
    return has_manual_light(settings) ? "manual" : usual;
}

WhiteLocus locus_of(const Tuning& tuning, const Picture& picture) {
    if (!tuning.white_curve.empty()) return WhiteLocus(tuning.white_curve);
    const bool from_sensor =
        picture.model == ColorModel::Mosaic ||
        (picture.applied.contains("demosaic") && !picture.applied.contains("color-matrix"));
    return from_sensor ? WhiteLocus::typical_sensor() : WhiteLocus::srgb();
}

/// A camera knows its own sensor, so its gains stand until the scene's greys are further off than an estimate
/// errs.
Chroma unless_belied(Chroma as_shot, Chroma seen) {
    constexpr double doubtful = 0.12;
    constexpr double wrong = 0.24;
    const double apart = std::sqrt((seen - as_shot).squared_length());
    return as_shot.towards(seen, std::clamp((apart - doubtful) / (wrong - doubtful), 0.0, 1.0));
}

/// What the last frame had, in whatever plan or stream, for a lock to hold.
struct LastBalance {
    std::optional<Gains> gains;
    std::optional<double> temperature;
};

/// Decides each frame's gains and leaves them in its metadata.
struct BalanceLoop {
    std::string usual_mode;
    std::optional<Gains> as_shot;
    bool checks_as_shot;
    WhiteLocus locus;
    AutoWhiteBalance automatic;
    VendorStep vendor;
    std::shared_ptr<LastBalance> last;

    Gains gains{1, 1, 1};
    /// Unset, it follows from the gains.
    std::optional<double> temperature;

    void operator()(const FrameState& frame, const FrameStatistics* statistics) {
        const std::string mode = mode_of(frame.settings, usual_mode);
        if (mode == "auto" || (mode == "locked" && !last->gains)) {
            follow(frame, statistics);
        } else {
            if (mode == "locked") choose(*last->gains, last->temperature);
            if (mode == "manual") set_by_hand(frame.settings);
            if (mode == "camera" && as_shot)
                choose({(*as_shot)[0] / (*as_shot)[1], 1, (*as_shot)[2] / (*as_shot)[1]});
            automatic.resume_from(light());
        }
        *last = {gains, temperature};
        frame.metadata[keys::white_balance_gains] =
            frame.notes[keys::white_balance_gains] = {gains.begin(), gains.end()};
        frame.metadata[keys::temperature] = {temperature ? *temperature : locus.temperature_of(light())};
    }

    /// A gain of 0 is allowed by hand, but is no light's.
    Chroma light() const {
        return Chroma::balanced_by({std::max(gains[0], 1e-3), 1, std::max(gains[2], 1e-3)});
    }

    void choose(const Gains& chosen, std::optional<double> kelvin = {}) {
        gains = chosen;
        temperature = kelvin;
    }

    void set_by_hand(const Settings& settings) {
        choose({1, 1, 1});
        if (settings.is_set("temperature"))
            choose(locus.at(settings.number("temperature")).gains(), settings.number("temperature"));
        if (settings.is_set("r")) gains[0] = settings.number("r");
        if (settings.is_set("b")) gains[2] = settings.number("b");
    }

    void follow(const FrameState& frame, const FrameStatistics* statistics) {
        const bool checked = checks_as_shot && !frame.settings.is_set("mode");
        if (vendor && statistics) {
            const VendorAlgorithm::Result result = vendor(frame, *statistics, limits_of(frame));
            if (result.red_gain || result.blue_gain || result.temperature)
                choose({result.red_gain.value_or(gains[0]), 1, result.blue_gain.value_or(gains[2])},
                       result.temperature);
        } else if (locus.fixed()) {
            choose(locus.at(usual_temperature).gains());
        } else if (const auto seen = statistics ? automatic.update(*statistics) : std::nullopt) {
            choose(checked ? unless_belied(Chroma::balanced_by(*as_shot), *seen).gains() : seen->gains());
        }
    }
};

Planes balance(Graph& graph, const Picture& picture, bool clip) {
    Planes balanced;
    for (int channel = 0; const Plane& plane : picture.planes) {
        std::array<int, 4> colours{channel, channel, channel, channel};
        for (int site = 0; picture.model == ColorModel::Mosaic && site < 4; ++site)
            colours[site] = color_at(picture.order, site);
        const auto derive = [colours](const FrameState& frame) {
            const std::vector<double>& gains = frame.notes.at(keys::white_balance_gains);
            std::vector<double> k;
            for (const int colour : colours) k.insert(k.end(), {gains[colour], 0});
            return k;
        };
        balanced.push_back(apply_gains(graph, {}, {plane}, {8, derive})[0]);
        ++channel;
    }
    if (!clip) return balanced;
    const auto ceiling = [](const FrameState& frame) {
        return std::vector{std::ranges::min(frame.notes.at(keys::white_balance_gains))};
    };
    return graph.add_each({.source = CLSource::builtin("isp/white_balance.cl"),
                           .function = "clip_highlights",
                           .coefficients = {1, ceiling}},
                          balanced);
}

class WhiteBalance : public ControlHandler {
public:
    using ControlHandler::ControlHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const auto tuned = tuning(settings);
        const WhiteLocus locus = locus_of(*tuned, picture);
        ControlLink link(graph, picture, info().name);
        const VendorStep vendor = link.vendor_step(settings, &clumen_control_algorithm::white_balance);
        const std::optional<Gains> as_shot = std::exchange(picture.sensor.white_balance, std::nullopt);
        const bool only_as_shot = as_shot && !locus.calibrated() && !vendor;
        const bool checked = only_as_shot && settings.enabled("verify-as-shot");
        const std::string usual_mode = only_as_shot && !checked ? "camera" : "auto";
        const std::string mode = mode_of(settings, usual_mode);
        if (mode == "camera" && !as_shot)
            fail(ErrorCode::InvalidArgument,
                 "white-balance: the input has no as-shot gains; use mode=auto, or r= and b=");
        if (mode != "manual" && has_manual_light(settings))
            graph.warn(formatted("white-balance: r, b and temperature have no effect with mode={}", mode));

        const bool estimates = vendor || !locus.fixed();
        const bool measured = estimates && (mode == "auto" || mode == "locked");
        std::set<std::string> unplanned;
        if (estimates && !measured) unplanned.insert("auto");
        if (!as_shot) unplanned.insert("camera");
        replan_for(std::move(unplanned));

        link.add_loop(
            BalanceLoop{usual_mode, as_shot, checked, locus, {locus, link.shading(tuned)}, vendor, last_},
            measured, /*adapts=*/measured);
        picture.planes = balance(graph, picture, settings.text("highlights") == "clip");
        return link.pass_on(std::move(picture));
    }

private:
    std::shared_ptr<LastBalance> last_ = std::make_shared<LastBalance>();
};

Parameter gain_parameter(std::string name, std::string help) {
    return {.name = std::move(name), .help = std::move(help), .initial = 1.0, .maximum = 16, .live = true};
}

}  // namespace

HandlerInfo white_balance_handler() {
    return {
        .name = "white-balance",
        .summary = "Scales red and blue so that grey comes out neutral",
        .accepts = {.models = {ColorModel::Mosaic, ColorModel::Rgb}, .linear = true},
        .parameters = with_control_parameters(
            {{.name = "mode",
              .type = Parameter::Type::Choice,
              .help =
                  "Where the gains come from; else manual if r, b or temperature is set, camera if only the "
                  "input has gains, or auto",
              .choices = {"manual", "camera", "auto", "locked"},
              .live = true},
             gain_parameter("r", "Gain of red"),
             gain_parameter("b", "Gain of blue"),
             {.name = "temperature",
              .help = "The light's temperature in kelvin, for the gains that r and b do not give",
              .minimum = 1500,
              .maximum = 20000,
              .live = true},
             {.name = "verify-as-shot",
              .type = Parameter::Type::Switch,
              .help = "With no mode, whether to overrule as-shot gains that leave the scene's greys strongly "
                      "tinted",
              .initial = 0.0},
             {.name = "highlights",
              .type = Parameter::Type::Choice,
              .help = "Whether to clip all channels alike, so that saturated areas are white, not pink",
              .initial = "keep",
              .choices = {"keep", "clip"}}}),
        .create = create_handler<WhiteBalance>,
    };
}

}  // namespace clumen

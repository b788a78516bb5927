#include <algorithm>

#include <clumen/base/log.h>

#include "modules/control/auto_focus.h"
#include "modules/control/metadata_keys.h"
#include "modules/isp/control_handler.h"

namespace clumen {
namespace {

/// Setting a position takes over from a mode that was only the default.
std::string focus_mode(const Settings& settings) {
    return settings.is_set("position") && !settings.is_set("mode") ? "manual" : settings.text("mode");
}

/// What outlasts a plan and a stream.
struct FocusMemory {
    std::optional<AutoFocus> search;
    /// What the search is for. A change of either starts another.
    std::string mode;
    Region region;
    /// Of the lens, in the last frame.
    std::optional<double> position;
    bool warned = false;
};

/// Moves the lens of the frame's camera, if it has one.
struct FocusLoop {
    VendorStep vendor;
    std::shared_ptr<FocusMemory> memory;

    std::optional<double> requested;

    void operator()(const FrameState& frame, const FrameStatistics* statistics) {
        drop_stale_search(frame);
        std::optional<FocusReading> reading;
        if (statistics && statistics->has_sharpness) reading = FocusReading::of(*statistics, memory->region);
        if (reading) frame.metadata[keys::sharpness] = {reading->sharpness};
        if (has_lens(frame.capture))
            steer(frame, statistics, reading);
        else if (frame.settings.is_set("position") && !std::exchange(memory->warned, true))
            log(LogLevel::Warning, "focus: position has no effect: the frames come with no lens to move");
    }

    /// A finished search stands in a new stream, if the lens is still where it left it.
    void drop_stale_search(const FrameState& frame) const {
        auto& [search, mode, region, position, warned] = *memory;
        const bool stands =
            search && search->state() != FocusState::Searching && position == frame.capture.settings.focus;
        const bool same_aim = mode == focus_mode(frame.settings) && region == region_of(frame.settings);
        if (!same_aim || (frame.index == 0 && !stands)) search.reset();
        mode = focus_mode(frame.settings);
        region = region_of(frame.settings);
        position = frame.capture.settings.focus;
    }

    void steer(const FrameState& frame, const FrameStatistics* statistics,
               const std::optional<FocusReading>& reading) {
        const Settings& settings = frame.settings;
        const std::string& mode = memory->mode;
        std::optional<AutoFocus>& search = memory->search;
        const SensorLimits limits = frame.capture.control->limits();
        const double far = limits.least.focus.value_or(0);
        const double near = std::max(limits.most.focus.value_or(1), far);
        std::optional<double> wanted;
        if (mode == "manual" && settings.is_set("position")) {
            wanted = std::clamp(settings.number("position"), far, near);
        } else if (reading && mode == "auto" && vendor) {
            wanted = vendor(frame, *statistics, limits).request.focus;
        } else if (reading && (mode == "auto" || mode == "once")) {
            if (!search) search.emplace(far, near);
            // The first frame's statistics come three times, which would pass for a steady scene.
            if (statistics->frame > 0) wanted = search->update(*reading, mode == "auto");
        }
        if (wanted && std::exchange(requested, wanted) != wanted)
            frame.capture.control->request({.focus = wanted});
        frame.metadata[keys::focus_position] = {frame.capture.settings.focus.value_or(0)};
        frame.metadata[keys::focus_state] = {
            static_cast<double>(search ? search->state() : FocusState::Idle)};
    }
};

class Focus : public ControlHandler {
public:
    using ControlHandler::ControlHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const bool always = settings.enabled("measure");
        const bool measured = always || focus_mode(settings) != "manual";
        replan_for(measured ? std::set<std::string>{} : std::set<std::string>{"auto", "once"});
        ControlLink link(graph, picture, info().name);
        if (measured)
            link.probe().measure_sharpness(always ? Probe::Sharpness::Always : Probe::Sharpness::WithLens);
        const VendorStep vendor = link.vendor_step(settings, &clumen_control_algorithm::focus);
        if (vendor && focus_mode(settings) == "auto" && !always) link.warn_of_unused(settings, {"region"});
        link.add_loop(FocusLoop{vendor, memory_}, measured, /*adapts=*/false);
        return link.pass_on(std::move(picture));
    }

private:
    std::shared_ptr<FocusMemory> memory_ = std::make_shared<FocusMemory>();
};

}  // namespace

HandlerInfo focus_handler() {
    return {
        .name = "focus",
        .summary = "Moves a camera's lens to where the picture is sharpest",
        .accepts = {.models = {ColorModel::Mosaic, ColorModel::Rgb, ColorModel::Gray}, .linear = true},
        .parameters = with_control_parameters(
            {{.name = "mode",
              .type = Parameter::Type::Choice,
              .help = "Whether to search whenever the scene changes, search once, leave the lens, or go to "
                      "position",
              .initial = "auto",
              .choices = {"auto", "once", "locked", "manual"},
              .live = true},
             {.name = "position",
              .help = "The lens's place, from 0 (far) to 1 (near); it makes manual the default mode",
              .maximum = 1,
              .live = true},
             region_parameter("What is to be sharp", {0.25, 0.25, 0.5, 0.5}),
             {.name = "measure",
              .type = Parameter::Type::Switch,
              .help = "Whether to report sharpness even with no lens to move, as an aid to focusing by hand",
              .initial = 0.0}}),
        .create = create_handler<Focus>,
    };
}

}  // namespace clumen

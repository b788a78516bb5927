#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/graph.h>

#include "modules/control/grey_world.h"

namespace clumen {
namespace {

using Gains = std::array<double, 3>;

constexpr const char* gains_key = "white-balance.gains";
/// Sensors saturate a little under their greatest code.
constexpr double clipping_level = 0.98;

bool has_manual_gains(const Settings& settings) {
    return settings.is_set("r") || settings.is_set("b");
}

std::string choose_mode(const Settings& settings, const SensorInfo& sensor) {
    if (settings.is_set("mode")) return settings.text("mode");
    if (has_manual_gains(settings)) return "manual";
    return sensor.white_balance ? "camera" : "auto";
}

Statistics measure_channels(Graph& graph, const Picture& picture) {
    const int whole_columns = picture.width / 2;
    const int whole_rows = picture.height / 2;
    Stage stage{.label = "grey world",
                .source = CLSource::builtin("isp/white_balance.cl"),
                .function = "grey_world_rgb",
                .outputs = 3,
                .grid = Grid{picture.width, picture.height, {1, 1}},
                .coefficients = Coefficients::fixed({clipping_level, 1.0 * whole_columns, 1.0 * whole_rows})};
    for (const Plane& plane : picture.planes) stage.inputs.push_back(Operand::block({plane}));
    if (picture.model == ColorModel::Mosaic) {
        stage.function = "grey_world_mosaic";
        stage.constants = red_site(picture.order);
    }
    return graph.sum(graph.add(std::move(stage)));
}

/// Decides each frame's gains and leaves them in its metadata.
HostStep decide_gains(Graph& graph, const Picture& picture, const std::string& mode) {
    const Gains as_shot = picture.sensor.white_balance.value_or(Gains{1, 1, 1});
    const auto run = [mode, as_shot](const FrameState& frame, std::span<const int64_t> sums) {
        const Settings& settings = frame.settings;
        Gains gains{as_shot[0] / as_shot[1], 1, as_shot[2] / as_shot[1]};
        if (!sums.empty()) gains = grey_world_gains({1.0 * sums[0], 1.0 * sums[1], 1.0 * sums[2]});
        // Setting a gain takes over from a mode that was only the default, with no new plan.
        if (mode == "manual" || (!settings.is_set("mode") && has_manual_gains(settings)))
            gains = {settings.number("r"), 1, settings.number("b")};
        frame.metadata[gains_key] = frame.notes[gains_key] = {gains.begin(), gains.end()};
    };
    HostStep step{.label = "white-balance gains", .run = run};
    if (mode == "auto") step.statistics = measure_channels(graph, picture);
    return step;
}

class WhiteBalance : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const std::string mode = choose_mode(settings, picture.sensor);
        if (mode == "camera" && !picture.sensor.white_balance)
            fail(ErrorCode::InvalidArgument,
                 "white-balance: the input has no as-shot gains; use mode=auto, or r= and b=");
        if (mode != "manual" && has_manual_gains(settings))
            graph.warn(format("white-balance: r and b have no effect with mode={}", mode));
        graph.add(decide_gains(graph, picture, mode));

        for (int channel = 0; Plane & plane : picture.planes) {
            std::array<int, 4> colours{channel, channel, channel, channel};
            for (int site = 0; picture.model == ColorModel::Mosaic && site < 4; ++site)
                colours[site] = colour_at(picture.order, site);
            const auto derive = [colours](const FrameState& frame) {
                const std::vector<double>& gains = frame.notes.at(gains_key);
                return std::vector{gains[colours[0]], gains[colours[1]], gains[colours[2]], gains[colours[3]],
                                   std::ranges::min(gains)};
            };
            plane = graph.add({.source = CLSource::builtin("isp/white_balance.cl"),
                               .function = "white_balance",
                               .inputs = {Operand::point({plane})},
                               .coefficients = {5, derive},
                               .constants = {settings.text("highlights") == "clip"}})[0];
            ++channel;
        }
        picture.sensor.white_balance = std::nullopt;
        return picture;
    }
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
        .parameters =
            {{.name = "mode",
              .type = Parameter::Type::Choice,
              .help = "Where the gains come from; else manual if r or b is set, camera if the input has "
                      "gains, or auto (grey world)",
              .choices = {"manual", "camera", "auto"}},
             gain_parameter("r", "Gain of red"),
             gain_parameter("b", "Gain of blue"),
             {.name = "highlights",
              .type = Parameter::Type::Choice,
              .help = "Whether to clip all channels alike, so that saturated areas are white, not pink",
              .initial = "keep",
              .choices = {"keep", "clip"}}},
        .create = create_handler<WhiteBalance>,
    };
}

}  // namespace clumen

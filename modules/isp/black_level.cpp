#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/linear.h>

#include "modules/isp/black_estimate.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {
namespace {

/// Black for each site of the input's top-left block, and white, as values.
struct Levels {
    std::array<double, 4> black{};
    double white = 1;

    /// Parameters beat what the input says of itself.
    Levels(const Settings& settings, const SensorInfo& sensor, CodeScale codes) {
        for (size_t site = 0; site < 4; ++site) {
            if (sensor.black_level) black[site] = codes.value_of((*sensor.black_level)[site]);
            if (!settings.is_set("level")) continue;
            const auto& level = settings.list("level");
            black[site] = codes.value_of(level[site % level.size()]);
        }
        if (sensor.white_level) white = codes.value_of(*sensor.white_level);
        if (settings.is_set("white")) white = codes.value_of(settings.number("white"));
    }
};

/// The input's own levels, where the tuning has none.
SensorInfo with_tuning(const Picture& picture, const Tuning& tuning) {
    SensorInfo sensor = picture.sensor;
    const double codes = picture.codes.count();
    if (tuning.white_level) sensor.white_level = *tuning.white_level * codes;
    if (!tuning.black_level) return sensor;
    const size_t red = picture.input_sites[static_cast<size_t>(picture.order)];
    sensor.black_level.emplace();
    for (size_t site = 0; site < 4; ++site)
        (*sensor.black_level)[site] =
            (*tuning.black_level)[picture.model == ColorModel::Mosaic ? site ^ red : 1] * codes;
    return sensor;
}

class BlackLevel : public TunedHandler {
public:
    using TunedHandler::TunedHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        picture.sensor = with_tuning(picture, *tuning(settings));
        check_levels(picture, settings);
        if (settings.enabled("estimate") && picture.model == ColorModel::Mosaic &&
            !picture.sensor.black_level && !settings.is_set("level")) {
            graph.warn(formatted(
                "the black level is a guess from the picture; if shadows look washed out or crushed, "
                "set it in sensor codes, such as: isp black-level.level={:.0f}",
                picture.codes.count() / 16));
            estimate_black(graph, picture);
        }
        const auto derive = [sensor = picture.sensor, codes = picture.codes,
                             sites = picture.input_sites](const FrameState& frame) {
            Levels levels(frame.settings, sensor, codes);
            if (const auto guess = frame.notes.find(black_estimate_note);
                guess != frame.notes.end() && !frame.settings.is_set("level"))
                levels.black.fill(guess->second[0]);
            std::vector<double> k;
            for (const int site : sites) {
                // A live change may pass through black above white on its way; that is no reason to stop a
                // stream.
                const double gain = 1 / std::max(levels.white - levels.black[site], 1e-6);
                k.insert(k.end(), {gain, -levels.black[site] * gain});
            }
            return k;
        };
        picture.planes = apply_gains(graph, {}, picture.planes, {8, derive});
        picture.sensor.black_level = std::nullopt;
        picture.sensor.white_level = std::nullopt;
        return picture;
    }

private:
    static void check_levels(const Picture& picture, const Settings& settings) {
        if (picture.model != ColorModel::Mosaic && settings.is_set("level") &&
            settings.list("level").size() > 1)
            fail(ErrorCode::InvalidArgument, "black-level: four levels need Bayer data; give one");
        const Levels levels(settings, picture.sensor, picture.codes);
        const auto code = [&](double value) { return (value - picture.codes.bias) / picture.codes.scale; };
        if (const double black = std::ranges::max(levels.black); black >= levels.white)
            fail(ErrorCode::InvalidArgument,
                 "black-level: level={:g} is out of range; it must be below white, which is {:g} in the "
                 "input's codes",
                 code(black), code(levels.white));
    }
};

}  // namespace

HandlerInfo black_level_handler() {
    return {
        .name = "black-level",
        .summary = "Subtracts the sensor's pedestal and rescales, so that white stays white",
        .accepts = {.models = {ColorModel::Mosaic, ColorModel::Rgb, ColorModel::Gray}},
        .parameters = {{.name = "level",
                        .type = Parameter::Type::List,
                        .help = "Black in sensor codes, for all sites or each of the top-left four; else the "
                                "tuning's, the input's own, the estimate, or 0",
                        .maximum = 65535,
                        .lengths = {1, 4},
                        .live = true},
                       {.name = "white",
                        .help = "White in sensor codes; else the input's own, or the greatest code",
                        .maximum = 65535,
                        .live = true},
                       {.name = "estimate",
                        .type = Parameter::Type::Switch,
                        .help = "With no level from anywhere, take it from the darkest parts of the pictures",
                        .initial = 0.0},
                       tuning_parameter()},
        .create = create_handler<BlackLevel>,
    };
}

}  // namespace clumen

#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/graph.h>

#include "modules/control/upstream.h"
#include "modules/isp/shading_view.h"
#include "modules/tuning/tuned_handler.h"

namespace clumen {
namespace {

/// Whole runs at any lane width.
constexpr int run_blocks = 16;

Stage radial_stage(const Picture& picture, const SensorView& view, const Tuning& tuning) {
    const double centre_x = (0.5 - view.x.start) / view.x.length * picture.width - 0.5;
    const double centre_y = (0.5 - view.y.start) / view.y.length * picture.height - 0.5;
    const double scale =
        4 / (std::pow(picture.width / view.x.length, 2) + std::pow(picture.height / view.y.length, 2));
    const auto derive = [=, order = picture.order, tuned = tuning.shading_radial](const FrameState& frame) {
        std::vector<double> k;
        for (int site = 0; site < 4; ++site) {
            const size_t colour = color_at(order, site);
            for (size_t term = 0; term < 2; ++term) {
                double value = tuned ? (*tuned)[colour][term] : 0;
                if (frame.settings.is_set("radial")) {
                    const auto& given = frame.settings.list("radial");
                    value = given[(2 * colour + term) % given.size()];
                }
                k.push_back(value * frame.settings.number("strength"));
            }
        }
        k.insert(k.end(), {centre_x, centre_y, scale});
        return k;
    };
    return {.function = "shade_radially", .coefficients = {11, derive}};
}

Stage grid_stage(const Picture& picture, const SensorView& view,
                 const std::shared_ptr<const Tuning>& tuning) {
    const ShadingGrid& grid = *tuning->shading_grid;
    const int pitch = (picture.width / 2 / run_blocks + 1) * run_blocks;
    // The cells that the picture's rows pass through.
    const int rows = view.transposed ? grid.columns : grid.rows;
    const double step = view.y.length / picture.height * rows;
    const double first = view.y.start * rows + step / 2 - 0.5;
    const auto derive = [=, upstream = Upstream(picture)](const FrameState& frame) {
        const auto [low, high, share] = tuning->shading_grid->gains.bracket(upstream.temperature(frame));
        return std::vector{1.0 * rows, 1.0 * pitch, 1.0 * low,
                           1.0 * high, share,       frame.settings.number("strength"),
                           step,       first};
    };
    const auto gain = [&](const std::vector<double>& gains, int row, int x) {
        const double along = view.x((x + 0.5) / picture.width);
        const double cell = (row + 0.5) / rows;
        return static_cast<float>(view.transposed ? grid_gain(grid, gains, cell, along)
                                                  : grid_gain(grid, gains, along, cell));
    };
    Stage stage{.function = "shade_by_grid", .coefficients = {8, derive}};
    for (const auto& [temperature, colours] : grid.gains.knots)
        for (int site = 0; site < 4; ++site)
            for (int row = 0; row < rows; ++row)
                for (int block = 0; block < pitch; ++block)
                    stage.table.push_back(
                        gain(colours[color_at(picture.order, site)], row, 2 * block + site % 2));
    return stage;
}

class LensShading : public TunedHandler {
public:
    using TunedHandler::TunedHandler;

    /// `radial` is live, but its first value may take the place of a grid.
    unsigned structure_version() const override {
        return 2 * TunedHandler::structure_version() + settings()->is_set("radial");
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const auto& area = settings.list("area");
        const auto tuned = tuning(settings);
        const bool given = settings.is_set("radial");
        if (!given && !tuned->shading_grid && !tuned->shading_radial) {
            if (!settings.is_set("tuning"))
                graph.warn("lens-shading does nothing without radial= or a tuning file");
            return picture;
        }
        const SensorView view = view_of(picture, area);
        if (!given && tuned->shading_spans_sensor && !settings.is_set("area") && view.aspect > 1.5)
            graph.warn(
                "this tuning's shading spans the whole sensor; if the camera's mode crops it, the edges come "
                "out too bright and tinted until lens-shading's area= says how");
        Stage stage = !given && tuned->shading_grid ? grid_stage(picture, view, tuned)
                                                    : radial_stage(picture, view, *tuned);
        stage.source = CLSource::builtin("isp/lens_shading.cl");
        picture.planes = graph.add_each(stage, picture.planes);
        return picture;
    }
};

std::string area_objection(const Value& value) {
    const auto& area = std::get<std::vector<double>>(value);
    const bool fits =
        std::min(area[2], area[3]) >= 0.001 && std::max(area[0] + area[2], area[1] + area[3]) <= 1.001;
    return fits ? "" : "is empty or reaches past the sensor";
}

}  // namespace

HandlerInfo lens_shading_handler() {
    return {
        .name = "lens-shading",
        .summary = "Evens out a lens's dark and tinted corners",
        .accepts = {.models = {ColorModel::Mosaic}},
        .parameters =
            {{.name = "radial",
              .type = Parameter::Type::List,
              .help = "a,b for a gain of 1 + a r^2 + b r^4, with r 1 in the corners, or a pair for "
                      "each of red, green and blue; else the tuning's shading",
              .minimum = -16,
              .maximum = 16,
              .lengths = {2, 6},
              .live = true},
             {.name = "strength",
              .help = "The part of the correction to make; less leaves less noise in the corners",
              .initial = 1.0,
              .maximum = 1,
              .live = true},
             {.name = "area",
              .type = Parameter::Type::List,
              .help = "The part of the sensor that the input shows: x, y, width and height, from 0 to 1",
              .initial = ShadingAhead().area,
              .maximum = 1,
              .lengths = {4},
              .objection = area_objection},
             tuning_parameter()},
        .create = create_handler<LensShading>,
    };
}

}  // namespace clumen

#include <algorithm>

#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/pipeline/lower/convert.h>

#include "modules/color/cube.h"

namespace clumen {
namespace {

Stage lut_stage(std::string function, std::vector<Operand> inputs, int outputs, Coefficients coefficients) {
    return {.source = CLSource::builtin("color/lut3d.cl"),
            .function = std::move(function),
            .inputs = std::move(inputs),
            .outputs = outputs,
            .coefficients = std::move(coefficients)};
}

/// The last index, and for each of `channels` the scale and offset from a value to its place in the table.
Coefficients places_in(const LookupTable& table, std::initializer_list<size_t> channels) {
    std::vector k{table.size - 1.0};
    for (const size_t c : channels) {
        const double scale = k[0] / (table.most[c] - table.least[c]);
        k.insert(k.end(), {scale, -scale * table.least[c]});
    }
    return Coefficients::fixed(std::move(k));
}

Planes through_curves(Graph& graph, const LookupTable& curves, Planes planes) {
    for (size_t c = 0; c < 3; ++c) {
        Stage stage = lut_stage("lut_curve", {Operand::point({planes[c]})}, 1, places_in(curves, {c}));
        for (size_t i = 0; i + 1 < curves.entries.size(); ++i) {
            const float value = curves.entries[i][c];
            stage.table.insert(stage.table.end(), {value, curves.entries[i + 1][c] - value});
        }
        planes[c] = graph.add(std::move(stage))[0];
    }
    return planes;
}

Planes through_lattice(Graph& graph, const LookupTable& lattice, const Planes& planes) {
    Stage stage = lut_stage("lut_cube", {Operand::point(planes)}, 3, places_in(lattice, {0, 1, 2}));
    stage.table.reserve(4 * lattice.entries.size());
    for (const auto& [red, green, blue] : lattice.entries)
        stage.table.insert(stage.table.end(), {red, green, blue, 0});
    return graph.add(std::move(stage));
}

class Lut3d : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    std::vector<std::filesystem::path> files() const override {
        const auto now = settings();
        if (!now->is_set("file")) return {};
        return {now->text("file")};
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        if (!settings.is_set("file"))
            fail(ErrorCode::InvalidArgument, "lut3d needs file=, the path of a .cube file");
        const std::string& path = settings.text("file");
        const Cube cube = parse_cube(path, read_file(path));
        const PixelFormat output = graph.requested_output().pixels;
        const bool ends_as_yuv = (output ? output.model() : picture.model) == ColorModel::Yuv;
        picture = to_rgb(graph, std::move(picture));

        Planes graded = picture.planes;
        if (cube.curves.size) graded = through_curves(graph, cube.curves, graded);
        if (cube.lattice.size) graded = through_lattice(graph, cube.lattice, graded);
        if (const std::string& result = settings.text("result"); result != "same") {
            picture.color.transfer = parse_transfer(result);
            picture.color.primaries = Primaries::Bt709;
            if (picture.color.matrix == YuvMatrix::Bt2020) picture.color.matrix = YuvMatrix::Bt709;
        }
        // YUV would keep a table's overshoot, as a wrong hue.
        if (ends_as_yuv && picture.color.transfer.curve != Transfer::Linear)
            graded = clip_to_cube(graph, graded);

        const auto shares = [](const FrameState& frame) {
            const double strength = frame.settings.number("strength");
            return std::vector{1 - strength, strength};
        };
        picture.planes = graph.add(
            lut_stage("lut_mix", {Operand::point(picture.planes), Operand::point(graded)}, 3, {2, shares}));
        return picture;
    }
};

}  // namespace

HandlerInfo lut3d_handler() {
    return {
        .name = "lut3d",
        .summary = "Grades colours by a .cube look-up table: 3D, 1D or both",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "file", .type = Parameter::Type::Text, .help = "The .cube file; it must be given"},
             {.name = "strength",
              .help = "The table's share of the result",
              .initial = 1.0,
              .maximum = 1,
              .live = true},
             {.name = "result",
              .type = Parameter::Type::Choice,
              .help = "For a table that converts, as from log or HDR: the curve of its BT.709 colours",
              .initial = "same",
              .choices = {"same", "bt709", "srgb", "linear"}}},
        .create = create_handler<Lut3d>,
    };
}

}  // namespace clumen

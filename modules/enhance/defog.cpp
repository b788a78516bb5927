#include <algorithm>
#include <numeric>

#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/host_planes.h>
#include <clumen/pipeline/lower/linear.h>

#include "modules/control/metadata_keys.h"
#include "modules/enhance/adaptation.h"
#include "modules/enhance/blur.h"
#include "modules/enhance/distribution.h"
#include "modules/enhance/dynamic_range.h"
#include "modules/enhance/haze.h"

namespace clumen {
namespace {

/// The most, so that a sky's steps of one code grow to no more than two.
constexpr double sky_veil = 0.5;
/// The guided filter's epsilon, against the airlight's luma squared.
constexpr double edge_variance = 0.02;

Stage stage(std::string function, std::vector<Operand> inputs, int outputs, Coefficients coefficients = {}) {
    return {.source = CLSource::builtin("enhance/defog.cl"),
            .function = std::move(function),
            .inputs = std::move(inputs),
            .outputs = outputs,
            .coefficients = std::move(coefficients)};
}

std::vector<Operand> anywhere(const Planes& planes) {
    std::vector<Operand> operands(planes.size());
    std::ranges::transform(planes, operands.begin(), Operand::anywhere);
    return operands;
}

/// A sample for each 2x2 block across, and for each cell down.
Grid strips(const Picture& picture, int cell) {
    return {picture.width, 2 * ((picture.height + cell - 1) / cell), {1, 1}};
}

Haze haze_in(const FrameState& frame) {
    return Haze::from(frame.notes.at("haze"));
}

Coefficients from_haze(size_t count, const std::function<std::vector<double>(const Haze&)>& derive) {
    return {count, [derive](const FrameState& frame) { return derive(haze_in(frame)); }};
}

Planes three_planes(const Picture& picture) {
    return picture.model == ColorModel::Gray ? Planes(3, picture.planes[0]) : picture.planes;
}

/// For `yuv_to_rgb` in cl_kernel/core/linear.cl.
std::vector<double> from_yuv(const Picture& picture) {
    return with_zero_offsets(rgb_to_yuv_matrix(picture.color.matrix).inverse().rows());
}

/// The least red, green and blue of each cell, and its mean luma. Columns come first, which lanes read in
/// runs.
Planes summarise(Graph& graph, const Picture& picture, int cell) {
    const Grid cells{(picture.width + cell - 1) / cell, (picture.height + cell - 1) / cell};
    const double blocks = cell / 2.0;
    std::vector<double> k = from_yuv(picture);
    k.insert(k.begin(), blocks);
    const Subsampling chroma = picture.planes.back().grid.subsampling;
    Stage down = stage("cell_column", anywhere(three_planes(picture)), 4, Coefficients::fixed(k));
    down.grid = strips(picture, cell);
    down.constants = {picture.model == ColorModel::Yuv, chroma.x, chroma.y};
    Stage across =
        stage("whole_cell", anywhere(graph.add(std::move(down))), 4, Coefficients::fixed({blocks}));
    across.grid = cells;
    return graph.add(std::move(across));
}

/// How light the haze has made black around each cell.
Plane lifted_black(Graph& graph, const Plane& dark, const Plane& luma, bool by_retinex) {
    if (by_retinex) {
        const Plane near = gaussian_blur(graph, {luma}, 2)[0];
        const Plane far = gaussian_blur(graph, {luma}, 6)[0];
        return graph.add(
            stage("retinex_dark", {Operand::point({near, far, dark})}, 1,
                  from_haze(1, [](const Haze& haze) { return std::vector{haze.airlight_luma()}; })))[0];
    }
    const auto extreme = [&](const Plane& plane, int radius, bool greatest) {
        Stage nearby = stage("extreme_nearby", {Operand::window({plane}, radius, radius)}, 1);
        nearby.constants = {radius, greatest};
        return graph.add(std::move(nearby))[0];
    };
    // The least spreads dark things past their edges. The greatest takes them back, to where the guided
    // filter can do the rest.
    return extreme(extreme(dark, 2, false), 1, true);
}

/// The slope and offset that take luma to veil, for each cell.
Planes veil_lines(Graph& graph, const Planes& cells, bool by_retinex) {
    const auto greying = [](const Haze& haze) {
        const double luma = haze.airlight_luma();
        return std::vector{luma / haze.airlight[0], luma / haze.airlight[1], luma / haze.airlight[2]};
    };
    const auto bounds = [](const Haze& haze) {
        const auto line = veil_line(haze.airlight_luma());
        return std::vector{line[0],
                           line[1],
                           haze.thinnest,
                           haze.thickest,
                           std::clamp(haze.thinnest, 0.4, sky_veil),
                           1 / haze.airlight_luma()};
    };
    const auto epsilon = [](const Haze& haze) {
        return std::vector{edge_variance * haze.airlight_luma() * haze.airlight_luma()};
    };
    const Plane dark = graph.add(
        stage("dark_channel", {Operand::point({cells[0], cells[1], cells[2]})}, 1, from_haze(3, greying)))[0];
    const Plane black = lifted_black(graph, dark, cells[3], by_retinex);
    Planes moments = graph.add(stage("veil_moments", {Operand::point({black, dark}), Operand::point(cells)},
                                     4, from_haze(6, bounds)));
    moments = gaussian_blur(graph, std::move(moments), 2.5);
    return gaussian_blur(
        graph, graph.add(stage("fit_veil", {Operand::point(moments)}, 2, from_haze(1, epsilon))), 1.3);
}

/// One axis at a time, which leaves the pixels a third of the work that `enlarge` would.
Planes spread(Graph& graph, const Planes& lines, const Picture& picture, int cell) {
    const Coefficients cells_per_block = Coefficients::fixed({2.0 / cell});
    Stage across = stage("widen_lines", anywhere(lines), 2, cells_per_block);
    across.grid = strips(picture, cell);
    Stage down = stage("line_here", anywhere(graph.add(std::move(across))), 2, cells_per_block);
    down.grid = picture.planes[0].grid;
    return graph.add(std::move(down));
}

Plane unveiling_gain(Graph& graph, const Picture& picture, const Planes& lines) {
    const bool is_yuv = picture.model == ColorModel::Yuv;
    const std::vector<double> first = is_yuv ? from_yuv(picture) : std::vector<double>{};
    const auto derive = [first](const FrameState& frame) {
        const Haze haze = haze_in(frame);
        std::vector<double> k = first;
        k.insert(k.end(), {haze.thickest, haze.certainty * frame.settings.number("strength")});
        // Short of black and white, so that shadows and highlights keep their order.
        for (const double channel : haze.airlight) k.push_back(0.97 / channel);
        for (const double channel : haze.airlight) k.push_back(0.85 / std::max(1 - channel, 0.02));
        return k;
    };
    const Planes in = three_planes(picture);
    Stage gain =
        stage("gain_for_rgb", {Operand::point(in), Operand::point(lines)}, 1, {first.size() + 8, derive});
    if (is_yuv) {
        gain.function = "gain_for_yuv";
        gain.inputs = {Operand::point({in[0]}), Operand::window({in[1], in[2]}, 0, 0), Operand::point(lines)};
    }
    return graph.add(std::move(gain))[0];
}

Planes unveil(Graph& graph, const Picture& picture, const Plane& gain) {
    const Matrix3 from_rgb =
        picture.model == ColorModel::Rgb ? Matrix3{} : rgb_to_yuv_matrix(picture.color.matrix);
    Planes planes = picture.planes;
    const Plane chroma_gain =
        average_centred_axes(graph, {gain}, planes.back().grid.subsampling, ChromaSiting::Center)[0];
    for (int c = 0; c < std::ssize(planes); ++c) {
        const auto airlight = [row = from_rgb.rows(c, 1)](const Haze& haze) {
            return std::vector{std::inner_product(row.begin(), row.end(), haze.airlight.begin(), 0.0)};
        };
        planes[c] = graph.add(stage("unveil", {Operand::point({planes[c], c == 0 ? gain : chroma_gain})}, 1,
                                    from_haze(1, airlight)))[0];
    }
    return planes;
}

class Defog : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        // What is known of clear pictures is known of their values for display.
        if (picture.color.transfer.curve == Transfer::Linear) {
            const Colorimetry color = picture.color;
            picture = to_light(graph, std::move(picture), {Transfer::Srgb}, color.primaries);
            picture = remove_haze(graph, std::move(picture), settings);
            return to_light(graph, std::move(picture), color.transfer, color.primaries);
        }
        if (is_hdr(picture.color.transfer))
            graph.warn("defog misjudges PQ and HLG pictures; put tonemap before it");
        return remove_haze(graph, std::move(picture), settings);
    }

    void reset() override { adaptation_.reset(); }

private:
    Picture remove_haze(Graph& graph, Picture picture, const Settings& settings) {
        const int cell = cell_size(picture.width, picture.height, 100, 2);
        const Planes cells = summarise(graph, picture, cell);
        const Fetched fetched = fetch(graph, cells);
        graph.add(HostStep{
            .statistics = fetched.statistics,
            .run = [this, fetched](const FrameState& frame, std::span<const int64_t> words) {
                measure(frame, {fetched.grids[0].width,
                                fetched.grids[0].height,
                                {fetched.plane(words, 0), fetched.plane(words, 1), fetched.plane(words, 2)},
                                fetched.plane(words, 3)});
            }});
        const Planes lines = veil_lines(graph, cells, settings.text("method") == "retinex");
        const Plane gain = unveiling_gain(graph, picture, spread(graph, lines, picture, cell));
        picture.planes = unveil(graph, picture, gain);
        return picture;
    }

    void measure(const FrameState& frame, const HazeCells& cells) {
        Distribution lumas(0, 2);
        for (const float luma : cells.luma) lumas.add(luma);
        frame.notes["haze"] =
            adaptation_.follow(estimate_haze(cells).numbers(), lumas.summary(16), frame.timestamp);
        const Haze haze = haze_in(frame);
        frame.metadata[keys::airlight] = {haze.airlight.begin(), haze.airlight.end()};
        frame.metadata[keys::haze] = {haze.certainty * haze.thickest};
    }

    Adaptation adaptation_{2, 0.08};
};

}  // namespace

HandlerInfo defog_handler() {
    return {
        .name = "defog",
        .summary = "Removes haze, and leaves a clear picture alone",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters = {{.name = "method",
                        .type = Parameter::Type::Choice,
                        .help = "Finds the haze from the shadows nearby, or from the brightness around",
                        .initial = "dark-channel",
                        .choices = {"dark-channel", "retinex"}},
                       {.name = "strength",
                        .help = "Multiplies the haze that is found",
                        .initial = 1.0,
                        .maximum = 2,
                        .live = true}},
        .create = create_handler<Defog>,
    };
}

}  // namespace clumen

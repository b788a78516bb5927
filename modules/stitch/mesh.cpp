#include "modules/stitch/mesh.h"

#include "modules/stitch/bands.h"
#include "modules/stitch/layout_table.h"
#include "modules/stitch/planes.h"

namespace clumen::stitching {
namespace {

/// With `points` and then `stored` as its operands, one plane to each of the latter.
Stage stage_in(const std::string& file, std::string function, const Grid& grid,
               const std::vector<Planes>& points, const Planes& stored, int outputs = 1) {
    Stage stage{.label = file,
                .source = CLSource::builtin("stitch/" + file + ".cl"),
                .function = std::move(function),
                .outputs = outputs,
                .grid = grid};
    for (const Planes& planes : points) stage.inputs.push_back(Operand::point(planes));
    for (const Plane& plane : stored) stage.inputs.push_back(Operand::anywhere(plane));
    return stage;
}

Planes add_at_nodes(Graph& graph, const Mesh& mesh, Stage stage) {
    using std::numbers::pi;
    stage.coefficients = Coefficients::fixed({mesh.cells_y + 1.0, 2 * pi / mesh.cells_x, pi / mesh.cells_y});
    return graph.add(std::move(stage));
}

BandLevel add_ribbon(Graph& graph, const Plane& table, const std::vector<Thumbnail>& inputs, int columns) {
    const Grid grid = sample_grid(columns, ribbon_rows);
    const Planes places =
        graph.add(stage_in("ribbon", "ribbon_places", sample_grid(columns, 2 * ribbon_rows), {}, {table}, 4));
    BandLevel level{.coverage = graph.add(stage_in("ribbon", "ribbon_coverage", grid, {}, {places[3]}))[0],
                    .mask = graph.add(stage_in("ribbon", "ribbon_mask", grid, {}, {}))[0]};
    Planes sum(3, flat_plane(graph, grid, 0));
    for (size_t input = 0; input < inputs.size(); ++input) {
        Planes stored = inputs[input].coarse;
        stored.resize(3, stored[0]);
        stored.insert(stored.end(), {places[0], places[1], places[2], table});
        Stage stage = stage_in("ribbon", "ribbon_add", grid, {sum, {level.coverage}}, stored, 3);
        stage.coefficients = Coefficients::fixed({static_cast<double>(input), 0.5 / inputs[input].factor});
        sum = graph.add(std::move(stage));
    }
    for (size_t channel = 0; channel < inputs[0].coarse.size(); ++channel)
        level.differences.push_back(
            graph.add(stage_in("ribbon", "ribbon_limit", grid, {{sum[channel]}, {level.coverage}}, {}))[0]);
    return level;
}

}  // namespace

Mesh add_mesh(Graph& graph, const Plane& table, const Grid& size, int cameras) {
    // Interpolation then errs by under a twentieth of a pixel. A cell is four pixels wide at least, for
    // `from_mesh`.
    const int cells = size.width > 2560 ? 480 : 240;
    Mesh mesh{std::min(1.0 * cells, size.width / 4.0), cells / 2, table};
    // Spare columns, so that a run of lanes can be read from any node.
    constexpr int spare = 16;
    const Grid grid =
        sample_grid((static_cast<int>(mesh.cells_x) / spare + 2) * spare, cameras * (mesh.cells_y + 1));
    const Planes places = add_at_nodes(graph, mesh, stage_in("mesh", "mesh_places", grid, {}, {table}, 4));
    mesh.x = places[0];
    mesh.y = places[1];
    mesh.gain = places[2];
    mesh.weight = add_at_nodes(graph, mesh, stage_in("mesh", "mesh_weight", grid, {}, {places[3]}))[0];
    return mesh;
}

Planes add_band_offsets(Graph& graph, const Mesh& mesh, const std::vector<Thumbnail>& inputs,
                        const std::vector<Seam>& seams, int levels) {
    const BandOffsets bands =
        blend_bands(graph, add_ribbon(graph, mesh.table, inputs, ribbon_columns(seams)), levels);
    Planes stored;
    for (size_t channel = 0; channel < 3; ++channel) {
        const size_t present = std::min(channel, bands.first.size() - 1);
        stored.insert(stored.end(), {bands.first[present], bands.second[present]});
    }
    stored.push_back(mesh.table);
    return add_at_nodes(graph, mesh,
                        stage_in("mesh", "mesh_offsets", mesh.weight.grid, {{mesh.weight}}, stored, 3));
}

}  // namespace clumen::stitching

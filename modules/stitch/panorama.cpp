#include "modules/stitch/panorama.h"

#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/pyramid.h>

#include "modules/stitch/planes.h"

namespace clumen::stitching {
namespace {

/// Where sample 0 lies among the pixels, and how many pixels there are to a sample.
std::array<AxisMap, 2> lattice(Subsampling subsampling, ChromaSiting siting) {
    return {AxisMap{1.0 + subsampling.x, subsampling.x && centred_x(siting) ? 0.5 : 0},
            AxisMap{1.0 + subsampling.y, subsampling.y && centred_y(siting) ? 0.5 : 0}};
}

/// Planes that share a grid, and so their places.
struct Group {
    int first = 0;
    int count = 0;
    Grid grid;
    ChromaSiting siting{};
};

std::vector<double> coefficients_for(const Mesh& mesh, size_t cameras, const Group& group, int factor) {
    const auto [x, y] = lattice(group.grid.subsampling, group.siting);
    const double across = mesh.cells_x / group.grid.width;
    const double down = 1.0 * mesh.cells_y / group.grid.height;
    std::vector<double> k{(x.offset + 0.5) * across, x.scale * across,
                          (y.offset + 0.5) * down,   y.scale * down,
                          mesh.cells_y + 1.0,        static_cast<double>(cameras)};
    for (const AxisMap axis : {x, y}) {
        // A shrunk sample lies in the middle of those that it is the mean of.
        const double pixels = std::max<double>(factor, axis.scale);
        k.insert(k.end(), {1 / pixels, -(axis.offset + (pixels - axis.scale) / 2) / pixels});
    }
    return k;
}

}  // namespace

Planes add_panorama(Graph& graph, const Rig& rig, const std::vector<Picture>& pictures, const Mesh& mesh,
                    const Grid& size, bool cubic) {
    // Interpolation alone would alias where the cameras have twice the panorama's detail or more.
    const int factor = shrink_factor(rig, std::numbers::pi / std::max(size.width / 2.0, 1.0 * size.height));
    std::vector<Planes> inputs;
    inputs.reserve(pictures.size());
    for (const Picture& picture : pictures)
        inputs.push_back(factor == 1 ? picture.planes : shrink(graph, picture.planes, factor));
    inputs.resize(most_cameras, inputs.back());

    const CLSource source = CLSource::builtin("stitch/panorama.cl");
    const auto add_group = [&](const Group& group, const Plane& luma) {
        Stage stage{
            .source = source,
            .function = "panorama",
            .inputs = {Operand::point({luma})},
            .outputs = 4,
            .coefficients = Coefficients::fixed(coefficients_for(mesh, rig.cameras.size(), group, factor)),
            .constants = {group.count, cubic, !mesh.offsets.empty()}};
        const auto read = [&](const Plane& plane) { stage.inputs.push_back(Operand::anywhere(plane)); };
        const auto channel = [&](int index) { return group.first + std::min(index, group.count - 1); };
        for (int index = 0; index < 3; ++index)
            for (const Planes& input : inputs) read(input[channel(index)]);
        for (int index = 0; index < 3; ++index)
            read(mesh.offsets.empty() ? mesh.gain : mesh.offsets[channel(index)]);
        for (const Plane& field : {mesh.weight, mesh.x, mesh.y, mesh.gain, mesh.table}) read(field);
        Planes planes = graph.add(std::move(stage));
        if (group.count == 1)
            return graph.add({.source = source,
                              .function = "panorama_sites",
                              .inputs = {Operand::window(planes, 0, 0)},
                              .grid = size});
        planes.resize(group.count);
        return planes;
    };

    const Picture& first = pictures[0];
    if (first.model == ColorModel::Rgb) return add_group({0, 3, size}, flat_plane(graph, size, 0));
    const Plane luma = add_group({0, 1, size}, flat_plane(graph, {size.width, size.height, {1, 1}}, 0))[0];
    if (first.model == ColorModel::Gray) return {luma};
    const Subsampling subsampling = first.planes[1].grid.subsampling;
    const Planes chroma = add_group({1, 2, {size.width, size.height, subsampling}, first.color.siting},
                                    block_means(graph, luma, subsampling, {}));
    return {luma, chroma[0], chroma[1]};
}

}  // namespace clumen::stitching

#include "modules/stitch/bands.h"

#include <utility>

#include "modules/stitch/planes.h"

namespace clumen::stitching {
namespace {

Stage band_stage(std::string function, std::vector<Operand> inputs, const Grid& grid, int outputs) {
    return {.label = "bands",
            .source = CLSource::builtin("stitch/bands.cl"),
            .function = std::move(function),
            .inputs = std::move(inputs),
            .outputs = outputs,
            .grid = grid};
}

BandLevel reduced(Graph& graph, BandLevel level) {
    const Grid grid = sample_grid((level.mask.grid.columns() + 1) / 2, (level.mask.grid.rows() + 1) / 2);
    const auto reduce = [&](Plane& plane) {
        plane = graph.add(band_stage("band_reduce", {Operand::anywhere(plane)}, grid, 1)).front();
    };
    for (Plane& plane : level.differences) reduce(plane);
    reduce(level.coverage);
    reduce(level.mask);
    return level;
}

}  // namespace

BandOffsets blend_bands(Graph& graph, const BandLevel& level, int levels) {
    std::vector<BandLevel> pyramid{level};
    while (std::ssize(pyramid) < levels) pyramid.push_back(reduced(graph, pyramid.back()));
    BandOffsets offsets;
    for (; !pyramid.empty(); pyramid.pop_back()) {
        const auto& [differences, coverage, mask] = pyramid.back();
        const BandOffsets coarser = std::exchange(offsets, {});
        for (size_t channel = 0; channel < differences.size(); ++channel) {
            Stage stage = band_stage(
                "band_last",
                {Operand::point({differences[channel]}), Operand::point({coverage}), Operand::point({mask})},
                mask.grid, 2);
            if (!coarser.first.empty()) {
                stage.function = "band_add";
                stage.inputs.push_back(Operand::anywhere(coarser.first[channel]));
                stage.inputs.push_back(Operand::anywhere(coarser.second[channel]));
            }
            const Planes both = graph.add(std::move(stage));
            offsets.first.push_back(both[0]);
            offsets.second.push_back(both[1]);
        }
    }
    return offsets;
}

}  // namespace clumen::stitching

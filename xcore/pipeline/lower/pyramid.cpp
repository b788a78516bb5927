#include <bit>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/pyramid.h>

namespace clumen {
namespace {

void check_factor(int factor) {
    if (factor < 2 || !std::has_single_bit(static_cast<unsigned>(factor)))
        fail(ErrorCode::Internal, "a pyramid's factor is a power of two from 2, not {}", factor);
}

Stage pyramid_stage(std::string function, const Plane& plane, const Grid& grid) {
    return {.source = CLSource::builtin("core/pyramid.cl"),
            .function = std::move(function),
            .inputs = {Operand::anywhere(plane)},
            .grid = grid};
}

}  // namespace

Planes shrink(Graph& graph, Planes planes, int factor) {
    check_factor(factor);
    for (; factor > 1; factor /= 2) {
        // All the planes take each step together, so that they share its kernel.
        for (Plane& plane : planes) plane = block_means(graph, plane, {1, 1}, {});
        for (Plane& plane : planes)
            plane = graph.add(pyramid_stage("regrid", plane, {plane.grid.columns(), plane.grid.rows()}))[0];
    }
    return planes;
}

Planes enlarge(Graph& graph, Planes planes, int factor, const Grid& grid) {
    check_factor(factor);
    for (Plane& plane : planes) {
        Stage stage = pyramid_stage("enlarge", plane, grid);
        stage.constants = {factor, 1 << grid.subsampling.x, 1 << grid.subsampling.y};
        plane = graph.add(std::move(stage))[0];
    }
    return planes;
}

}  // namespace clumen

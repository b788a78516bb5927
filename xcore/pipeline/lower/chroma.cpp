#include <clumen/pipeline/lower/chroma.h>

namespace clumen {
namespace {

/// Three weights in quarters, as decimal digits, for even and for odd outputs; see core/chroma.cl.
struct Taps {
    int even = 40;
    int odd = 40;

    int radius() const { return even != 40 || odd != 40; }
};

Taps taps_for(bool from_half, bool from_centred, bool to_half, bool to_centred) {
    if (from_half && !to_half) return from_centred ? Taps{130, 31} : Taps{40, 22};
    if (!from_half && to_half) return {121, 121};
    if (from_half && from_centred != to_centred) return to_centred ? Taps{31, 31} : Taps{130, 130};
    return {};
}

}  // namespace

Plane block_means(Graph& graph, const Plane& plane, Subsampling subsampling, std::string label) {
    Grid grid = plane.grid;
    const int across = subsampling.x > grid.subsampling.x;
    const int down = subsampling.y > grid.subsampling.y;
    if (!across && !down) return plane;
    grid.subsampling.x += across;
    grid.subsampling.y += down;
    return graph.add({.label = std::move(label),
                      .source = CLSource::builtin("core/chroma.cl"),
                      .function = "block_mean",
                      .inputs = {Operand::block({plane})},
                      .grid = grid,
                      .constants = {across, down}})[0];
}

Planes average_centred_axes(Graph& graph, Planes planes, Subsampling subsampling, ChromaSiting siting) {
    if (!centred_x(siting)) subsampling.x = 0;
    if (!centred_y(siting)) subsampling.y = 0;
    for (Plane& plane : planes) plane = block_means(graph, plane, subsampling, "chroma down");
    return planes;
}

Planes resample_chroma(Graph& graph, Planes planes, ChromaSiting from, Subsampling subsampling,
                       ChromaSiting to) {
    const Subsampling original = planes[0].grid.subsampling;
    planes = average_centred_axes(graph, std::move(planes), subsampling, to);
    Grid grid = planes[0].grid;
    const Subsampling now = std::exchange(grid.subsampling, subsampling);
    const Taps x =
        now.x != original.x ? Taps{} : taps_for(now.x, centred_x(from), subsampling.x, centred_x(to));
    const Taps y =
        now.y != original.y ? Taps{} : taps_for(now.y, centred_y(from), subsampling.y, centred_y(to));
    if (!x.radius() && !y.radius()) return planes;

    const int finer = now.x + now.y - subsampling.x - subsampling.y;
    const char* label = finer > 0 ? "chroma up" : "chroma down";
    for (Plane& plane : planes)
        plane = graph.add({.label = finer == 0 ? "chroma siting" : label,
                           .source = CLSource::builtin("core/chroma.cl"),
                           .function = "resite",
                           .inputs = {Operand::window({plane}, x.radius(), y.radius())},
                           .grid = grid,
                           .constants = {x.even, x.odd, y.even, y.odd}})[0];
    return planes;
}

}  // namespace clumen

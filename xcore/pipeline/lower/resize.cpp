#include <algorithm>
#include <bit>
#include <cmath>

#include <clumen/pipeline/lower/resize.h>

namespace clumen {
namespace {

/// A run of 32 outputs and its filter then stay within the kernel's WIDEST_RUN.
constexpr double greatest_ratio = 4.5;
constexpr int most_lanes = 16;

int round_up_to(int value, int unit) {
    return (value + unit - 1) / unit * unit;
}

/// Each output's start, and then the weights in the order of `across_weights`. Outputs past the end repeat
/// the last.
void pack_across(std::vector<float>& table, const FilterTable& across, int blocks, int sites) {
    const int taps = round_up_to(across.taps, 4);
    const int columns = blocks * sites;
    table.resize(static_cast<size_t>(columns) * (1 + taps));
    for (int column = 0; column < columns; ++column) {
        const int output = std::min<int>(column, std::ssize(across.starts) - 1);
        const int block = column / sites;
        const int first =
            columns + (block / 8 * sites + column % sites) * taps * 8 + block % 4 * 8 + (block & 4);
        table[column] = std::bit_cast<float>(across.starts[output]);
        for (int tap = 0; tap < across.taps; ++tap)
            table[first + tap / 4 * 32 + tap % 4] =
                static_cast<float>(across.weights[output * across.taps + tap]);
    }
}

/// For each row of blocks, its first input row and a pair of weights for each. Returns how many rows that is.
int pack_down(std::vector<float>& table, const FilterTable& down, int sites, int inputs) {
    const int outputs = std::ssize(down.starts);
    const auto last_of = [&](int first) { return std::min(first + sites, outputs) - 1; };
    int rows = 0;
    for (int y = 0; y < outputs; y += sites)
        rows = std::max(rows, std::abs(down.starts[last_of(y)] - down.starts[y]) + down.taps);
    for (int y = 0; y < outputs; y += sites) {
        const int top = std::min({down.starts[y], down.starts[last_of(y)], inputs - rows});
        table.push_back(std::bit_cast<float>(top));
        for (int row = top; row < top + rows; ++row) {
            for (const int output : {y, last_of(y)}) {
                const int tap = row - down.starts[output];
                table.push_back(tap >= 0 && tap < down.taps ? down.weights[output * down.taps + tap] : 0);
            }
        }
    }
    return rows;
}

bool halves(AxisMap map, int outputs, int inputs) {
    return map.scale == 2 && map.offset == 0.5 && 2 * outputs <= inputs;
}

}  // namespace

bool resizes_at_once(AxisMap x, AxisMap y) {
    return std::max(std::abs(x.scale), std::abs(y.scale)) <= greatest_ratio;
}

Plane resize_at_once(Graph& graph, const std::string& label, const Plane& plane, const Grid& to,
                     Filter filter, AxisMap x, AxisMap y) {
    const Grid& from = plane.grid;
    const Stage base{.label = label,
                     .source = CLSource::builtin("core/resize.cl"),
                     .inputs = {Operand::anywhere(plane)},
                     .grid = to};
    const int sites_x = 2 >> to.subsampling.x;
    const int sites_y = 2 >> to.subsampling.y;
    Stage block = base;
    block.outputs = 4;
    block.grid->subsampling = {1, 1};
    block.constants = {sites_x, sites_y};
    if (filter == Filter::Area && halves(x, to.columns(), from.columns()) &&
        halves(y, to.rows(), from.rows())) {
        block.function = "halve_block";
    } else {
        block.function = "resize_block";
        const int blocks = round_up_to(block.grid->columns(), most_lanes);
        const FilterTable across = FilterTable::make(filter, x, to.columns(), from.columns());
        pack_across(block.table, across, blocks, sites_x);
        const int rows = pack_down(block.table, FilterTable::make(filter, y, to.rows(), from.rows()), sites_y,
                                   from.rows());
        block.coefficients = Coefficients::fixed({1.0 * across.taps, 1.0 * rows, 1.0 * blocks});
    }

    Stage site = base;
    site.function = "resized_site";
    site.inputs = {Operand::point(graph.add(std::move(block)))};
    site.constants = {sites_x};
    return graph.add(std::move(site)).front();
}

}  // namespace clumen

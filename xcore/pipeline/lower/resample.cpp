#include <algorithm>
#include <cmath>

#include <clumen/pipeline/lower/filter_table.h>
#include <clumen/pipeline/lower/resample.h>
#include <clumen/pipeline/lower/resize.h>

namespace clumen {
namespace {

/// From output samples to input samples, along the output's x and y.
struct SampleMaps {
    AxisMap x;
    AxisMap y;
};

SampleMaps sample_maps(const Warp& warp, const Resampling& job) {
    const auto between = [](AxisMap from, AxisMap map, AxisMap to) {
        return AxisMap{map.scale * to.scale / from.scale,
                       (map.scale * to.offset + map.offset - from.offset) / from.scale};
    };
    return {between(warp.transpose ? job.from.y : job.from.x, warp.x, job.to.x),
            between(warp.transpose ? job.from.x : job.from.y, warp.y, job.to.y)};
}

bool is_exact(AxisMap map) {
    return std::abs(map.scale) == 1 && map.offset == std::round(map.offset);
}

Stage resample_stage(const Warp& warp, std::string function, const Plane& plane, const Grid& grid) {
    return {.label = warp.label,
            .source = CLSource::builtin("core/resample.cl"),
            .function = std::move(function),
            .inputs = {Operand::anywhere(plane)},
            .grid = grid};
}

Plane copy_exactly(Graph& graph, const Warp& warp, const Resampling& job, const SampleMaps& maps) {
    const std::vector<double> k{maps.x.scale, maps.x.offset, maps.y.scale, maps.y.offset};
    if (!warp.transpose && job.to.grid == job.from.grid && k == std::vector<double>{1, 0, 1, 0})
        return job.plane;
    Stage stage = resample_stage(warp, "copy_mapped", job.plane, job.to.grid);
    stage.coefficients = Coefficients::fixed(k);
    stage.constants = {warp.transpose};
    return graph.add(std::move(stage)).front();
}

Plane filter(Graph& graph, Stage stage, const FilterTable& table, int first_column = 0) {
    stage.coefficients = Coefficients::fixed({1.0 * table.taps, 1.0 * table.columns(), 1.0 * first_column});
    stage.table = table.pack();
    return graph.add(std::move(stage)).front();
}

/// A plane on its way through the two filters.
struct Filtering {
    size_t job;
    FilterTable down;
    FilterTable along;
    Plane halfway;
};

}  // namespace

Planes resample_straight(Graph& graph, const Warp& warp, const std::vector<Resampling>& jobs) {
    const Filter kind = warp.filter.value_or(Filter::Bilinear);
    std::vector<Filtering> filtered;
    // The pixel columns that any plane needs. Sharing them lets the planes share a kernel.
    int left = max_frame_size;
    int right = 0;
    for (size_t index = 0; index < jobs.size(); ++index) {
        const auto [x, y] = sample_maps(warp, jobs[index]);
        if ((is_exact(x) && is_exact(y)) || (!warp.transpose && resizes_at_once(x, y))) continue;
        const Grid& from = jobs[index].from.grid;
        const Grid& to = jobs[index].to.grid;
        FilterTable down =
            FilterTable::make(kind, y, to.rows(), warp.transpose ? from.columns() : from.rows());
        FilterTable along =
            FilterTable::make(kind, x, to.columns(), warp.transpose ? from.rows() : from.columns());
        if (warp.transpose) std::swap(down, along);
        const auto [least, greatest] = std::ranges::minmax(along.starts);
        left = std::min(left, (least << from.subsampling.x) & ~1);
        right = std::max(right, std::min((greatest + along.taps) << from.subsampling.x, from.width));
        filtered.push_back({index, std::move(down), std::move(along)});
    }

    for (Filtering& item : filtered) {
        const auto& [plane, from, to] = jobs[item.job];
        const int halved = from.grid.subsampling.x;
        const Grid grid{right - left, warp.transpose ? warp.width : warp.height, from.grid.subsampling};
        item.halfway =
            filter(graph, resample_stage(warp, "filter_columns", plane, grid), item.down, left >> halved);
        for (int& start : item.along.starts) start -= left >> halved;
    }

    Planes results;
    for (size_t index = 0; index < jobs.size(); ++index) {
        const Resampling& job = jobs[index];
        const auto item = std::ranges::find(filtered, index, &Filtering::job);
        const char* function = warp.transpose ? "filter_rows_transposed" : "filter_rows";
        const SampleMaps maps = sample_maps(warp, job);
        if (item != filtered.end())
            results.push_back(
                filter(graph, resample_stage(warp, function, item->halfway, job.to.grid), item->along));
        else if (is_exact(maps.x) && is_exact(maps.y))
            results.push_back(copy_exactly(graph, warp, job, maps));
        else
            results.push_back(
                resize_at_once(graph, warp.label, job.plane, job.to.grid, kind, maps.x, maps.y));
    }
    return results;
}

}  // namespace clumen

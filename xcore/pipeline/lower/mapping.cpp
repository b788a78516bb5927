#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/mapping.h>

namespace clumen {
namespace {

/// As in core/mesh.cl.
constexpr int mesh_step = 8;
constexpr int mesh_start = -9;

Stage builtin_stage(const std::string& label, const char* file, std::string function, int outputs,
                    std::vector<double> coefficients = {}) {
    return {.label = label,
            .source = CLSource::builtin(file),
            .function = std::move(function),
            .outputs = outputs,
            .coefficients = Coefficients::fixed(std::move(coefficients))};
}

/// Follows samples of the output back to the picture that the warps start from.
class Tracer {
public:
    Tracer(Graph& graph, const std::vector<Warp>& warps, const Warp& whole, const Grid& source)
        : graph_(graph), warps_(warps), label_(whole.label), source_(source) {
        if (std::ranges::all_of(warps, [](const Warp& warp) { return !warp.map || warp.smooth; }))
            add_mesh(whole.width, whole.height);
    }

    Planes places(const Lattice& to) {
        if (mesh_.empty()) return exact_places(to);
        Stage meshed = builtin_stage(label_, "core/mesh.cl", "mesh_place", 4);
        for (const Plane& plane : mesh_) meshed.inputs.push_back(Operand::anywhere(plane));
        meshed.grid = to.grid;
        meshed.constants = {to.grid.subsampling.x, to.grid.subsampling.y, to.x.offset != 0, to.y.offset != 0};
        const Planes place = graph_.add(std::move(meshed));

        Stage either = builtin_stage(label_, "core/mesh.cl", "mesh_or_map", 4);
        either.inputs = {Operand::point(place), Operand::point(exact_places(to, place[3]))};
        return graph_.add(std::move(either));
    }

private:
    Stage place_stage(std::string function, std::vector<double> coefficients) const {
        return builtin_stage(label_, "core/warp.cl", std::move(function), 4, std::move(coefficients));
    }

    Stage affine_stage(const Warp& warp) const {
        std::vector<double> k{warp.x.scale, 0, warp.x.offset, 0, warp.y.scale, warp.y.offset};
        if (warp.transpose) std::swap_ranges(k.begin(), k.begin() + 3, k.begin() + 3);
        return place_stage("warp_affine", std::move(k));
    }

    Planes exact_places(const Lattice& to, const std::optional<Plane>& guard = {}) {
        Planes place;
        const auto follow = [&](Stage stage) {
            stage.label = label_;
            stage.grid = to.grid;
            stage.outputs = 4;
            stage.inputs.clear();
            if (!place.empty()) stage.inputs.push_back(Operand::point(place));
            if (guard) stage.inputs.push_back(Operand::point({*guard}));
            stage.guarded = guard.has_value();
            place = graph_.add(std::move(stage));
        };
        follow(place_stage("warp_start", {to.x.offset, to.y.offset, to.x.scale, to.y.scale}));
        for (size_t i = warps_.size(); i-- > 0;) {
            follow(warps_[i].map ? *warps_[i].map : affine_stage(warps_[i]));
            const Grid input = i == 0 ? source_ : Grid{warps_[i - 1].width, warps_[i - 1].height};
            if (warps_[i].map) follow(place_stage("warp_bounds", {1.0 * input.width, 1.0 * input.height}));
        }
        return place;
    }

    void add_mesh(int width, int height) {
        // The last cell needs two more nodes, and a CPU reads a whole run of them there.
        constexpr int spare_rows = 3;
        constexpr int spare_columns = 20;
        const Grid grid{(width - mesh_start) / mesh_step + spare_columns,
                        (height - mesh_start) / mesh_step + spare_rows};
        const AxisMap spacing{mesh_step, mesh_start};
        Stage cells = builtin_stage("mesh", "core/mesh.cl", "mesh_cell", 3);
        cells.inputs = {Operand::window(exact_places({grid, spacing, spacing}), 2, 2)};
        mesh_ = graph_.add(std::move(cells));
    }

    Graph& graph_;
    const std::vector<Warp>& warps_;
    std::string label_;
    Grid source_;
    Planes mesh_;
};

}  // namespace

Planes resample_mapped(Graph& graph, const std::vector<Warp>& warps, const Warp& whole,
                       const std::vector<Resampling>& jobs) {
    Tracer tracer(graph, warps, whole, jobs.front().from.grid);
    Planes results;
    // Planes on one grid share their places, their weights and, if they are interleaved, their loads.
    for (auto job = jobs.begin(); job != jobs.end();) {
        const auto& [plane, from, to] = *job;
        Stage stage = builtin_stage(whole.label, "core/warp_sample.cl", {}, 0,
                                    {from.x.offset, from.y.offset, 1 / from.x.scale, 1 / from.y.scale});
        for (; job != jobs.end() && job->to.grid == to.grid; ++job, ++stage.outputs)
            stage.inputs.push_back(Operand::anywhere(job->plane));
        stage.inputs.push_back(Operand::point(tracer.places(to)));
        stage.function = format("warp_sample_{}", stage.outputs);
        stage.grid = to.grid;
        stage.constants = {whole.filter == Filter::Bicubic};
        std::ranges::copy(graph.add(std::move(stage)), std::back_inserter(results));
    }
    return results;
}

}  // namespace clumen

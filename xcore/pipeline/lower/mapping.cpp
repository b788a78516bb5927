#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/mapping.h>
#include <clumen/pipeline/shared_coefficients.h>

namespace clumen {
namespace {

/// As in core/mesh.cl.
constexpr int mesh_step = 8;
/// Pixels at the input's edges in which a filter, even on subsampled chroma, may need border code.
constexpr int border = 4;
constexpr int right_border = 14;

using Jobs = std::span<const Resampling>;

/// Follows samples of the output back to the picture that the warps start from, and reads it there.
class Mapper {
public:
    Mapper(Graph& graph, const std::vector<Warp>& warps, const Warp& whole, const Grid& source)
        : graph_(graph), whole_(whole), source_(source) {
        add_steps(warps);
        const bool smooth =
            std::ranges::all_of(warps, [](const Warp& warp) { return !warp.map || warp.smooth; });
        if (smooth && std::min(source.width, source.height) > 2 * right_border) add_mesh();
    }

    /// `jobs` are on one grid. This makes what is right only where the mesh, if any, does not serve.
    Planes sample_exactly(Jobs jobs) {
        const Lattice& from = jobs.front().from;
        Planes place = places(jobs.front().to);
        if (rough_) place = add(stage("core/mesh.cl", "ease_footprint", 4), {Operand::point(place)});
        std::vector<Operand> inputs;
        for (const Resampling& job : jobs) inputs.push_back(Operand::anywhere(job.plane));
        inputs.push_back(Operand::point(place));
        Stage sample =
            stage("core/warp_sample.cl", formatted("warp_sample_{}", jobs.size()), std::ssize(jobs),
                  {from.x.offset, from.y.offset, 1 / from.x.scale, 1 / from.y.scale});
        sample.grid = jobs.front().to.grid;
        sample.constants = {whole_.filter == Filter::Bicubic};
        return add(std::move(sample), std::move(inputs));
    }

    /// Empty if there is no mesh.
    Planes sample_by_mesh(Jobs jobs) {
        if (!rough_) return {};
        Stage meshed = stage("core/mesh.cl", "mesh_place", 2);
        meshed.inputs = {Operand::anywhere(mesh_[0]), Operand::anywhere(mesh_[1])};
        meshed.grid = jobs.front().to.grid;
        for (const auto& [grid, x, y] : {jobs.front().to, jobs.front().from})
            meshed.constants.insert(meshed.constants.end(),
                                    {grid.subsampling.x, grid.subsampling.y, x.offset != 0, y.offset != 0});
        const Planes place = graph_.add(std::move(meshed));
        Planes results;
        for (const Resampling& job : jobs) {
            Stage sample = stage("core/mesh.cl", "mesh_sample", 1);
            sample.inputs = {Operand::anywhere(job.plane), Operand::point(place), Operand::point({plain_})};
            sample.grid = job.to.grid;
            sample.constants = {whole_.filter == Filter::Bicubic};
            results.push_back(graph_.add(std::move(sample)).front());
        }
        return results;
    }

    Plane choose(const Plane& meshed, const Plane& exact) {
        Stage either = stage("core/mesh.cl", "mesh_or_exact", 1);
        either.inputs = {Operand::point({meshed}), Operand::point({exact}), Operand::point({*rough_})};
        return graph_.add(std::move(either)).front();
    }

private:
    Stage stage(const char* file, std::string function, int outputs,
                std::vector<double> coefficients = {}) const {
        return {.label = whole_.label,
                .source = CLSource::builtin(file),
                .function = std::move(function),
                .outputs = outputs,
                .coefficients = Coefficients::fixed(std::move(coefficients))};
    }

    /// Once there is a mesh, the stage runs only in its rough cells.
    Planes add(Stage exact, std::vector<Operand> inputs) {
        exact.inputs = std::move(inputs);
        if (rough_) exact.inputs.push_back(Operand::point({*rough_}));
        exact.guarded = rough_.has_value();
        return graph_.add(std::move(exact));
    }

    Stage affine_stage(const Warp& warp) const {
        std::vector<double> k{warp.x.scale, 0, warp.x.offset, 0, warp.y.scale, warp.y.offset};
        if (warp.transpose) std::swap_ranges(k.begin(), k.begin() + 3, k.begin() + 3);
        return stage("core/warp.cl", "warp_affine", 4, std::move(k));
    }

    void add_steps(const std::vector<Warp>& warps) {
        for (size_t i = warps.size(); i-- > 0;) {
            steps_.push_back(warps[i].map ? *warps[i].map : affine_stage(warps[i]));
            const Grid input = i == 0 ? source_ : Grid{warps[i - 1].width, warps[i - 1].height};
            if (warps[i].map)
                steps_.push_back(
                    stage("core/warp.cl", "warp_bounds", 4, {1.0 * input.width, 1.0 * input.height}));
        }
        for (Stage& step : steps_) step.coefficients = shareable(step.coefficients);
    }

    Planes places(const Lattice& to) {
        Planes place;
        const auto follow = [&](Stage next) {
            next.label = whole_.label;
            next.grid = to.grid;
            next.outputs = 4;
            place = add(std::move(next),
                        place.empty() ? std::vector<Operand>{} : std::vector{Operand::point(place)});
        };
        follow(stage("core/warp.cl", "warp_start", 4, {to.x.offset, to.y.offset, to.x.scale, to.y.scale}));
        for (const Stage& step : steps_) follow(step);
        return place;
    }

    void add_mesh() {
        // One node before the picture and two after its last cell; across, the last run may end further on.
        const Grid nodes{whole_.width / mesh_step + 8, whole_.height / mesh_step + 4};
        const AxisMap spacing{mesh_step, -mesh_step};
        Stage cells =
            stage("core/mesh.cl", "mesh_cell", 3,
                  {border, 1.0 * source_.width - right_border, border, source_.height - 2.0 * border});
        cells.label = "mesh";
        cells.inputs = {Operand::window(places({nodes, spacing, spacing}), 2, 2)};
        mesh_ = graph_.add(std::move(cells));

        Stage kinds = stage("core/mesh.cl", "mesh_kind", 2);
        kinds.inputs = {Operand::anywhere(mesh_[2])};
        kinds.grid = Grid{whole_.width, whole_.height, {1, 1}};
        const Planes kind = graph_.add(std::move(kinds));
        plain_ = kind[0];
        rough_ = kind[1];
    }

    Graph& graph_;
    const Warp& whole_;
    Grid source_;
    /// From the output back to the source. Every grid takes them, so they share their coefficients.
    std::vector<Stage> steps_;
    Planes mesh_;
    Plane plain_;
    std::optional<Plane> rough_;
};

}  // namespace

Planes resample_mapped(Graph& graph, const std::vector<Warp>& warps, const Warp& whole,
                       const std::vector<Resampling>& jobs) {
    Mapper mapper(graph, warps, whole, jobs.front().from.grid);
    // Planes on one grid share their places, their weights and, if they are interleaved, their loads.
    const auto sample_all = [&](Planes (Mapper::*sample)(Jobs)) {
        Planes results;
        for (auto first = jobs.begin(), last = first; first != jobs.end(); first = last) {
            last = std::find_if(first, jobs.end(),
                                [&](const Resampling& job) { return job.to.grid != first->to.grid; });
            std::ranges::copy((mapper.*sample)({first, last}), std::back_inserter(results));
        }
        return results;
    };
    const Planes meshed = sample_all(&Mapper::sample_by_mesh);
    Planes results = sample_all(&Mapper::sample_exactly);
    for (size_t index = 0; index < meshed.size(); ++index)
        results[index] = mapper.choose(meshed[index], results[index]);
    return results;
}

}  // namespace clumen

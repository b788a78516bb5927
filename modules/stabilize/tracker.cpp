#include "modules/stabilize/tracker.h"

#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/pass_program.h>
#include <clumen/pipeline/lower/pyramid.h>

namespace clumen::stabilize {
namespace {

/// These four as in cl_kernel/geometry/track.cl.
constexpr int patch_side = 16;
constexpr int most_levels = 4;
constexpr int fields = 8;
constexpr double unit = 1 << 20;

/// Of the small copy. Patches are found to a twentieth of its pixels, and their mean far closer.
constexpr double most_pixels = 720 * 400;
constexpr double most_patches = 320;

int shrunk(int size, int factor) {
    return (size + factor - 1) / factor;
}

int factor_for(int width, int height) {
    int factor = 1;
    while (1.0 * width * height > most_pixels * factor * factor &&
           std::min(width, height) >= 2 * factor * Tracker::least_size)
        factor *= 2;
    return factor;
}

AxisMap magnified(double factor) {
    return {factor, 0.5 * factor - 0.5};
}

/// About how many of the stored pixels lie across one of the picture's.
double pending_scale(const Picture& picture) {
    double area = 1;
    double pixels = 1.0 * picture.planes[0].grid.width * picture.planes[0].grid.height;
    for (const Warp& warp : picture.pending_warps) {
        const double after = 1.0 * warp.width * warp.height;
        area *= warp.map ? pixels / after : std::abs(warp.x.scale * warp.y.scale);
        pixels = after;
    }
    return std::sqrt(area);
}

/// The picture's luma at 1 / `factor` of its size.
Plane small_copy(Graph& graph, Picture picture, int factor) {
    const Grid stored = picture.planes[0].grid;
    const double scale = pending_scale(picture);
    const Warp last{.width = shrunk(picture.width, factor),
                    .height = shrunk(picture.height, factor),
                    .x = magnified(factor),
                    .y = magnified(factor),
                    .filter = Filter::Bilinear};
    const std::vector<Warp> warps = std::exchange(picture.pending_warps, {});
    picture.alpha.reset();
    picture.pending_transfer.reset();
    picture.width = stored.width;
    picture.height = stored.height;
    picture = graph.convert(std::move(picture), {.models = {ColorModel::Gray}});

    // Shrunk before the warps, each of its pixels then takes only a few samples.
    int early = 1;
    while (2 * early <= 1.001 * scale * factor) early *= 2;
    if (early > 1) picture.planes = shrink(graph, picture.planes, early);
    if (warps.empty()) return picture.planes[0];
    const AxisMap back = magnified(1.0 / early);
    picture.pending_warps = {{.label = "shrink",
                              .width = stored.width,
                              .height = stored.height,
                              .x = back,
                              .y = back,
                              .filter = Filter::Bilinear}};
    picture.pending_warps.insert(picture.pending_warps.end(), warps.begin(), warps.end());
    return graph.convert(graph.warp(std::move(picture), last), {}).planes[0];
}

class TrackKernel : public CLImageKernel {
public:
    TrackKernel(CLContext& context, int items, int levels, std::array<size_t, 3> cells)
        : CLImageKernel(
              pass_program(context, CLSource::builtin("geometry/track.cl"), 1,
                           formatted("#define ITEMS {}\n#define UNIT {}", items, static_cast<int>(unit))),
              "track"),
          levels_(levels) {
        set_shape(LaunchShape::groups(cells, {static_cast<size_t>(items), 1, 1}));
    }

    void prepare(const KernelCall& call) override {
        unsigned index = 0;
        for (; index < 2 * most_levels; ++index)
            set_argument(index, call.inputs[index % call.inputs.size()].buffer);
        set_argument(index++, cl_int2{{call.inputs[0].width, call.inputs[0].height}});
        set_argument(index++, levels_);
        set_argument(index, call.statistics);
    }

private:
    int levels_;
};

}  // namespace

Tracker::Tracker(Graph& graph, const Picture& picture, int items)
    : factor_(factor_for(picture.width, picture.height)) {
    // Copied, so that the frame before need not be kept.
    Plane level = small_copy(graph, picture, factor_);
    if (level.id == picture.planes[0].id)
        level = graph.add_each(core_stage("track", "copy_value"), {level})[0];
    const Grid grid = level.grid;
    Planes planes;
    for (;; level = shrink(graph, {level}, 2)[0]) {
        planes.insert(planes.end(), {graph.at_frame(level, -1), level});
        // The next must hold a patch and the search around it.
        if (planes.size() == 2UL * most_levels ||
            std::min(level.grid.width, level.grid.height) < 2 * (patch_side + 9))
            break;
    }
    const double spacing = std::max(std::sqrt(grid.width * grid.height / most_patches), 0.5 * patch_side);
    const std::array<size_t, 3> cells{std::max<size_t>(grid.width / spacing, 2),
                                      std::max<size_t>(grid.height / spacing, 2), 1};
    const auto create = [=, levels = static_cast<int>(planes.size() / 2)](CLContext& context) {
        const bool alone =
            is_vector_cpu(context.device()->info()) || context.device()->info().max_group_size < patch_side;
        return make_ref<TrackKernel>(context, items ? items : alone ? 1 : patch_side, levels, cells);
    };
    statistics_ = graph
                      .add(Pass{.label = "track",
                                .inputs = planes,
                                .statistics = cells[0] * cells[1] * fields,
                                .create = create})
                      .statistics;
}

Tracks Tracker::read(std::span<const int64_t> statistics) const {
    const AxisMap to_picture = magnified(factor_);
    Tracks tracks{.pixel = to_picture.scale};
    for (; statistics.size() >= fields; statistics = statistics.subspan(fields)) {
        const auto field = [&](int index) { return static_cast<double>(statistics[index]) / unit; };
        tracks.patches.push_back(
            {.from = Vec2{field(0), field(1)} * to_picture.scale + Vec2{to_picture.offset, to_picture.offset},
             .shift = Vec2{field(2), field(3)} * to_picture.scale,
             .texture = field(4),
             .contrast = field(5),
             .match = field(6),
             .coarseness = field(7)});
    }
    return tracks;
}

}  // namespace clumen::stabilize

#include "modules/enhance/noise/shrinkage.h"

#include <cmath>

#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/lower/pyramid.h>
#include <clumen/pipeline/plan/shape.h>

#include "modules/enhance/noise/kernels.h"

namespace clumen::noise {
namespace {

/// Blocks of 8 pixels leave blotches of about their own size. At this scale those are fine grain.
constexpr int coarse_factor = 4;

/// How a coefficient's detail is judged: the weight of its own energy over the noise's variance, and each
/// neighbour's share of that.
struct Judgement {
    double own;
    double side;
};

/// For brightness and for colour, whose detail is fainter. They were fitted to the least squared error on
/// photographs, for sigmas from 5 to 35; a quarter more or less in any one costs under 0.05 dB.
struct Rule {
    Judgement luma;
    Judgement chroma;
    int shifts;
};
constexpr Rule fast_rule{{0.069, 0.6}, {0.048, 0.6}, 4};
constexpr Rule guide_rule{{0.069, 0.53}, {0.06, 0.6}, 8};
constexpr Rule wiener_rule{{0.6, 0.22}, {0.21, 0.7}, 8};

/// A CPU's tile of 240x120 stays in its second-level cache. Others take 56x56, in 28 KiB.
Launch tiles_over(const Grid& grid, size_t channels, const DeviceInfo& device) {
    const bool on_cpu = is_vector_cpu(device);
    const Extent blocks = on_cpu && local_memory_budget(device) >= 240 << 10 ? Extent{31, 16} : Extent{8, 8};
    const int group = on_cpu ? 1 : static_cast<int>(std::min<size_t>(64, device.max_group_size));
    const auto tiles = [](int size, int count) {
        return static_cast<size_t>(divide_up(size, 8 * count - 8));
    };
    return {LaunchShape::groups({tiles(grid.width, blocks.x), tiles(grid.height, blocks.y), channels},
                                {static_cast<size_t>(group), 1, 1}),
            {{"BLOCKS_ACROSS", blocks.x}, {"BLOCKS_DOWN", blocks.y}, {"GROUP_SIZE", group}}};
}

/// The channels at one scale.
struct Scale {
    Planes noisy;
    /// For each channel, how many of the picture's samples one here is the mean of.
    std::array<int, 3> averaged{1, 1, 1};
    Level level;
    std::optional<Plane> variance;

    Planes apply(Graph& graph, const Rule& rule, const Planes& guide = {}) const {
        Pass pass{.label = guide.empty() ? "threshold spectra" : "wiener spectra", .inputs = noisy};
        pass.inputs.insert(pass.inputs.end(), guide.begin(), guide.end());
        if (variance) pass.inputs.push_back(*variance);
        for (const Plane& plane : noisy) pass.outputs.push_back(plane.grid);
        pass.coefficients = {8, [rule, averaged = averaged, level = level](const FrameState& frame) {
                                 std::vector<double> k(8, rule.shifts);
                                 for (size_t c = 0; c < 3; ++c) {
                                     const Judgement& judgement = c == 0 ? rule.luma : rule.chroma;
                                     k[c] = judgement.own * averaged[c] / std::pow(level.sigma(frame, c), 2);
                                     k[4 + c] = judgement.side;
                                 }
                                 return k;
                             }};
        const auto launch = [grid = noisy[0].grid, channels = noisy.size(), guided = !guide.empty(),
                             varying = variance.has_value()](const DeviceInfo& device) {
            Launch tiles = tiles_over(grid, channels, device);
            tiles.defines.insert(tiles.defines.end(), {{"GUIDED", guided}, {"VARYING", varying}});
            return tiles;
        };
        return add_pass(graph, {"shrinkage.cl", "shrink_spectra", noisy.size(), launch}, std::move(pass))
            .planes;
    }

    Planes filter(Graph& graph, Effort effort) const {
        if (effort == Effort::Fast) return apply(graph, fast_rule);
        return apply(graph, wiener_rule, apply(graph, guide_rule));
    }
};

Planes combine(Graph& graph, const char* function, Planes first, const Planes& second) {
    for (size_t c = 0; c < first.size(); ++c)
        first[c] = graph.add(stage_in("stages.cl", function, {Operand::point({first[c], second[c]})}))[0];
    return first;
}

}  // namespace

Planes shrink_noise(Graph& graph, const Planes& channels, const Level& level, Effort effort) {
    Scale coarse{.noisy = means_of_squares(graph, channels, coarse_factor), .level = level};
    for (size_t c = 0; c < channels.size(); ++c) {
        const Subsampling subsampling = channels[c].grid.subsampling;
        coarse.averaged[c] = coarse_factor * coarse_factor >> (subsampling.x + subsampling.y);
    }
    const Planes fine = Scale{.noisy = channels, .level = level}.filter(graph, effort);
    const Planes broad = coarse.filter(graph, effort);

    Planes corrections = combine(graph, "difference", broad, means_of_squares(graph, fine, coarse_factor));
    for (size_t c = 0; c < channels.size(); ++c)
        corrections[c] = enlarge(graph, {corrections[c]}, coarse_factor, channels[c].grid)[0];
    return combine(graph, "corrected", fine, corrections);
}

Planes shrink_remainder(Graph& graph, const History& history, const Level& level) {
    return Scale{.noisy = history.channels, .level = level, .variance = history.variance}.filter(
        graph, Effort::Best);
}

}  // namespace clumen::noise

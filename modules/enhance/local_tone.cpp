#include "modules/enhance/local_tone.h"

#include <bit>
#include <cmath>

#include <clumen/image/color_math.h>
#include <clumen/pipeline/lower/host_planes.h>
#include <clumen/pipeline/lower/pyramid.h>

#include "modules/control/metadata_keys.h"
#include "modules/control/upstream.h"
#include "modules/enhance/dynamic_range.h"
#include "modules/enhance/tone_compression.h"

namespace clumen {
namespace {

constexpr int levels = ToneCompression::levels;
constexpr int samples_per_cell = 8;

Stage stage(std::string function, std::vector<Operand> inputs, Coefficients coefficients = {}) {
    return {.source = CLSource::builtin("enhance/local_tone.cl"),
            .function = std::move(function),
            .inputs = std::move(inputs),
            .coefficients = std::move(coefficients)};
}

Coefficients stops_to_levels() {
    return {2, [](const FrameState& frame) { return frame.notes.at("levels"); }};
}

std::function<ToneLimits(const FrameState&)> limits_of(const Picture& picture) {
    const Transfer transfer = picture.color.transfer;
    if (is_hdr(transfer))
        return [](const FrameState&) { return ToneLimits{.noise = -12, .is_exposed = true}; };
    const bool is_exposed = transfer.curve != Transfer::Linear || picture.applied.contains("exposure");
    if (is_unbounded(picture)) return [=](const FrameState&) { return ToneLimits{.is_exposed = is_exposed}; };
    const double noise = is_exposed ? -9 : std::log2(2 * picture.codes.scale);
    return [=, upstream = Upstream(picture)](const FrameState& frame) {
        return ToneLimits{noise, std::log2(std::max(upstream.saturation(frame), 1.0)), is_exposed};
    };
}

/// The stops to add at each level of each node.
Plane grid_of_gains(Graph& graph, const Plane& stops, const Grid& grid) {
    const auto on_grid = [&](Stage work) {
        work.grid = grid;
        return graph.add(std::move(work))[0];
    };
    const Plane rule = graph.add(HostPlanes{.grids = {{levels, ToneCompression::rule_rows}},
                                            .fill = [](const FrameState& frame, std::span<float> samples) {
                                                std::ranges::copy(frame.notes.at("rule"), samples.begin());
                                            }})[0];
    Plane counts = on_grid(stage("count_levels", {Operand::anywhere(stops)}, stops_to_levels()));
    counts = on_grid(stage("spread_counts", {Operand::anywhere(counts)}));
    return on_grid(stage("level_gains", {Operand::anywhere(counts), Operand::anywhere(rule)}));
}

}  // namespace

Planes LocalTone::compress(Graph& graph, const Picture& picture) {
    const auto of_rgb = [&](std::string function, const Planes& rgb, int outputs) {
        Stage work = stage(std::move(function), {Operand::point(rgb)},
                           Coefficients::fixed(rgb_to_xyz(picture.color.primaries).rows(1, 1)));
        work.outputs = outputs;
        return graph.add(std::move(work));
    };
    const Planes rgb = is_unbounded(picture) ? of_rgb("usable_light", picture.planes, 3) : picture.planes;
    const Planes brightness = of_rgb("brightness", rgb, 1);
    const int cell = cell_size(picture.width, picture.height, 28, 32);
    const Planes stops =
        graph.add(stage("in_stops", {Operand::point(shrink(graph, brightness, cell / samples_per_cell))}));

    const Fetched fetched = fetch(graph, stops);
    const auto measure = [this, fetched, limits_in = limits_of(picture)](const FrameState& frame,
                                                                         std::span<const int64_t> words) {
        const Settings& now = frame.settings;
        const ToneLimits limits = limits_in(frame);
        const std::vector<double> summary = tone_summary(fetched.plane(words), limits);
        const ToneCompression curve(
            adaptation_.follow(summary, summary, frame.timestamp), limits,
            {now.number("strength"), now.number("compensation"), now.number("detail")});
        frame.notes["levels"] = {1 / ToneCompression::level_stops,
                                 -curve.first() / ToneCompression::level_stops};
        frame.notes["rule"] = curve.rule();
        frame.notes["peak"] = {std::exp2(curve.peak())};
        frame.metadata[keys::tone_gain] = {curve.middle_gain()};
    };
    graph.add(HostStep{.statistics = fetched.statistics, .run = measure});

    const auto nodes = [&](int pixels) { return (pixels - 1) / cell + 2; };
    const Plane gains =
        grid_of_gains(graph, stops[0], {nodes(picture.width) * levels, nodes(picture.height)});
    Stage slice =
        stage("local_gain", {Operand::point(brightness), Operand::anywhere(gains)}, stops_to_levels());
    slice.constants = {std::countr_zero(static_cast<unsigned>(cell))};
    Stage apply = stage("apply_gain", {Operand::point(rgb), Operand::point(graph.add(std::move(slice)))});
    apply.outputs = 3;
    return graph.add(std::move(apply));
}

}  // namespace clumen

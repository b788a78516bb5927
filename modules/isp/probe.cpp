#include "modules/isp/probe.h"

#include <algorithm>

namespace clumen {
namespace {

/// At 1080p this reads an eighth of the picture, and still has 30 samples of the least highlight that
/// matters.
constexpr int zone_rows = 24;
constexpr int sampled_rows = 3;

/// A zone's integers.
enum Sum { Red, Green, Blue, Clipped, Blocks, Gradient, SumCount };

bool is_wanted(Probe::Sharpness when, const Capture& capture) {
    return when == Probe::Sharpness::Always || (when == Probe::Sharpness::WithLens && has_lens(capture));
}

float centre_of(int index, int size, int whole) {
    return static_cast<float>(index * size + std::min((index + 1) * size, whole)) /
           static_cast<float>(2 * whole);
}

}  // namespace

bool has_lens(const Capture& capture) {
    return capture.control && capture.settings.focus;
}

// A block that an odd edge cuts short lacks some colours, so the zones leave it out.
Probe::Probe(Graph& graph, const Picture& picture)
    : zones_(Zones::covering(std::max(picture.width & ~1, 1), std::max(picture.height & ~1, 1), zone_rows,
                             sampled_rows)) {
    const auto add = [&](const char* function, std::vector<Operand> inputs, int outputs,
                         std::vector<int> constants) {
        return graph.add(Stage{.label = "statistics",
                               .source = CLSource::builtin("isp/statistics.cl"),
                               .function = function,
                               .inputs = std::move(inputs),
                               .outputs = outputs,
                               .grid = Grid{picture.width, picture.height, {1, 1}},
                               .constants = std::move(constants)});
    };
    const bool mosaic = picture.model == ColorModel::Mosaic;
    std::vector<Operand> blocks;
    for (const Plane& plane : picture.planes) blocks.push_back(Operand::block({plane}));
    const bool rgb = picture.model == ColorModel::Rgb;
    const Plane& green = picture.planes[rgb ? 1 : 0];
    const int green_x = mosaic && is_green(picture.order, 1);

    Planes sums = mosaic ? add("mosaic_colour", blocks, 4, red_site(picture.order))
                         : add(rgb ? "rgb_colour" : "gray_colour", blocks, 4, {});
    const Planes counts = add("count_and_bin", {Operand::block({green})}, 2, {green_x});
    sums.push_back(counts[0]);
    statistics_ = graph.add(Survey{
        .zones = zones_,
        .planes = std::move(sums),
        .occasional = add("squared_gradient", {Operand::window({green}, 5, 1)}, 1, {green_x}),
        .wanted = [when = sharpness_](const FrameState& frame) { return is_wanted(*when, frame.capture); },
        .histogram = counts[1],
        .bins = Histogram::bins});
}

FrameStatistics Probe::read(std::span<const int64_t> integers, int64_t frame, const Capture& capture) const {
    FrameStatistics result{.frame = frame,
                           .taken = capture.settings,
                           .columns = zones_.columns(),
                           .rows = zones_.rows(),
                           .histogram = Histogram(integers.last(Histogram::bins)),
                           .has_sharpness = is_wanted(*sharpness_, capture)};
    result.zones.resize(static_cast<size_t>(result.columns) * result.rows);
    int64_t all_blocks = 0;
    for (size_t index = 0; index < result.zones.size(); ++index)
        all_blocks += integers[index * SumCount + Blocks];

    Zone* zone = result.zones.data();
    for (int row = 0; row < result.rows; ++row) {
        for (int column = 0; column < result.columns; ++column, integers = integers.subspan(SumCount)) {
            const float per_block = 1 / static_cast<float>(std::max<int64_t>(integers[Blocks], 1));
            const auto mean = [&](Sum sum) { return static_cast<float>(integers[sum]) * per_block; };
            *zone++ = {centre_of(column, zones_.zone_width, zones_.width),
                       centre_of(row, zones_.zone_height, zones_.height),
                       static_cast<float>(integers[Blocks]) / static_cast<float>(all_blocks),
                       {mean(Red), mean(Green), mean(Blue)},
                       mean(Clipped),
                       mean(Gradient)};
        }
    }
    return result;
}

}  // namespace clumen

#include "modules/isp/black_estimate.h"

#include <algorithm>
#include <numeric>

namespace clumen {
namespace {

// Levels here count 1024ths of the range, as the histograms' bins do.
constexpr int range = 1024;
constexpr int bins = 128;
constexpr double usual_pedestal = 64;
/// So many of the darkest blocks may be noise or dead pixels.
constexpr double ignored_share = 0.002;

/// Of green, or of red and blue together.
struct DarkLevels {
    double darkest = 0;
    double mean = 0;
};

double darkest_of(std::span<const int64_t> counts) {
    const double ignored = ignored_share * std::reduce(counts.begin(), counts.end());
    size_t bin = 0;
    for (int64_t below = counts[0]; below <= ignored && bin + 1 < counts.size(); below += counts[bin]) ++bin;
    return bin;
}

/// Even the darkest place has some light, and light gives green more than red and blue. So the pedestal is
/// where the line from the mean colour through the darkest one reaches equal channels.
double pedestal_of(DarkLevels weak, DarkLevels green) {
    const double ratio =
        std::clamp((weak.mean - weak.darkest) / std::max(green.mean - green.darkest, 1.0), 0.3, 0.75);
    const double level = weak.darkest - std::max(green.darkest - weak.darkest, 0.0) * ratio / (1 - ratio);
    if (level < 10) return 0;
    if (level < 32) return level;
    // There is surely a pedestal, and too little of it taken off, which is purple, looks worse than too much.
    const double generous = (level + weak.darkest) / 2;
    return generous > 58 ? usual_pedestal : generous;
}

struct Estimator {
    /// The value of one bin.
    double unit;
    double darkest = 0;
    double pedestal = 0;

    void operator()(const FrameState& frame, std::span<const int64_t> integers) {
        if (frame.index == 0) *this = {unit, bins, usual_pedestal};
        const auto counts = integers.last(2 * bins);
        const double blocks = std::reduce(counts.begin(), counts.end());
        std::array<DarkLevels, 2> levels{{{darkest_of(counts.first(bins))}, {darkest_of(counts.last(bins))}}};
        for (size_t i = 0; i < integers.size() - counts.size(); ++i)
            levels[i % 2].mean += integers[i] / (65536 * blocks * unit);
        if (levels[0].darkest < darkest) *this = {unit, levels[0].darkest, pedestal_of(levels[0], levels[1])};
        frame.notes[black_estimate_note] = {pedestal * unit};
    }
};

}  // namespace

void estimate_black(Graph& graph, const Picture& mosaic) {
    const double unit = mosaic.codes.count() * mosaic.codes.scale / range;
    const Planes levels = graph.add({.label = "black estimate",
                                     .source = CLSource::builtin("isp/black_estimate.cl"),
                                     .function = "block_levels",
                                     .inputs = {Operand::block(mosaic.planes)},
                                     .outputs = 3,
                                     .grid = Grid{mosaic.width, mosaic.height, {1, 1}},
                                     .coefficients = Coefficients::fixed({1 / unit, bins}),
                                     .constants = red_site(mosaic.order)});
    const Statistics survey = graph.add(Survey{.zones = Zones::covering(mosaic.width, mosaic.height, 8, 4),
                                               .planes = {levels[0], levels[1]},
                                               .histogram = levels[2],
                                               .bins = 2 * bins});
    graph.add(HostStep{.label = "black estimate", .statistics = survey, .run = Estimator{unit}});
}

}  // namespace clumen

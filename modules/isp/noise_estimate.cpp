#include "modules/isp/noise_estimate.h"

#include <numbers>

#include "modules/control/noise_tracker.h"

namespace clumen {
namespace {

/// As in cl_kernel/isp/raw_denoise.cl, where it keeps a sample within a sum's range.
constexpr double deviation_unit = 1.0 / 64;
/// Zones are taken to hold only noise if no more than this share are flatter.
constexpr double flat_share = 0.2;
/// With fewer samples, a zone's flatness is chance.
constexpr int64_t least_samples = 48;

/// `sums` are each zone's deviations and its count of samples.
std::optional<double> excess_variance(std::span<const int64_t> sums) {
    std::vector<double> deviations;
    for (size_t zone = 0; zone < sums.size(); zone += 2)
        if (sums[zone + 1] >= least_samples << 16)
            deviations.push_back(1.0 * sums[zone] / sums[zone + 1] / deviation_unit);
    if (deviations.empty()) return std::nullopt;
    const double flat = flattest(deviations, flat_share).back();
    // A Gaussian's mean absolute value is sqrt(2 / pi) of its standard deviation.
    return flat * flat * std::numbers::pi / 2;
}

}  // namespace

void estimate_noise(Graph& graph, const Picture& mosaic, Coefficients green_model) {
    const Planes deviation = graph.add({.label = "noise estimate",
                                        .source = CLSource::builtin("isp/raw_denoise.cl"),
                                        .function = "green_deviation",
                                        .inputs = {Operand::window(mosaic.planes, 3, 1)},
                                        .outputs = 2,
                                        .grid = Grid{mosaic.width, mosaic.height, {1, 1}},
                                        .coefficients = std::move(green_model),
                                        .constants = {is_green(mosaic.order, 1)}});
    const Statistics zones =
        graph.add(Survey{.zones = Zones::covering(mosaic.width, mosaic.height, 6, 8), .planes = deviation});
    const auto run = [excess = std::make_shared<NoiseTracker>()](const FrameState& frame,
                                                                 std::span<const int64_t> sums) {
        frame.notes[excess_noise_note] = {excess->follow(frame.index, excess_variance(sums)).value_or(1)};
    };
    graph.add(HostStep{.label = "noise estimate", .statistics = zones, .run = run});
}

}  // namespace clumen

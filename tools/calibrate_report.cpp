#include "tools/calibrate_report.h"

#include <algorithm>

#include <clumen/base/log.h>

#include "tools/print.h"

namespace clumen::cli {
namespace {

using namespace calibration;

/// In CIE76. Good shots of real charts leave 2 to 4.
constexpr double poor_residual = 6;

std::string light_of(const Circumstances& shot, double temperature) {
    return formatted("{:.0f} K{}", temperature, shot.temperature ? "" : ", estimated");
}

std::string describe(const MeasuredChart& chart, const ChartOutcome& outcome) {
    std::vector<std::string> corners(corner_patches.size());
    std::ranges::transform(corner_patches, corners.begin(), [&](int patch) {
        return formatted("{:.0f},{:.0f}", chart.patches[patch].centre.x, chart.patches[patch].centre.y);
    });
    std::vector<std::string> clipped;
    for (size_t patch = 0; patch < patch_count; ++patch)
        if (chart.patches[patch].clipped) clipped.push_back(std::to_string(patch + 1));

    const auto& [flare, gains, matrix] = outcome.development;
    std::vector<std::vector<std::string>> rows{
        {"chart", chart.name},
        {"corners", join(corners, ",")},
        {"clipped", clipped.empty() ? "no patch" : formatted("{}, left out", join(clipped, ", "))},
        {"light", formatted("{}; {:.2f} times as bright on one patch as on another",
                            light_of(chart, outcome.temperature), outcome.fit.unevenness)},
        {"flare", formatted("{:.2f}% of white", 100 * outcome.fit.development.flare[1])},
        {"gains", formatted("red {:.3f}, blue {:.3f}", gains[0], gains[2])}};
    for (size_t i = 0; i < 9; i += 3)
        rows.push_back({i == 0 ? "matrix" : "",
                        formatted("{:6.3f} {:6.3f} {:6.3f}", matrix.m[i], matrix.m[i + 1], matrix.m[i + 2])});
    rows.push_back({"before", formatted("mean CIE76 {:.2f}, with white balance alone", outcome.before)});
    rows.push_back(
        {"after", formatted("mean CIE76 {:.2f}, at most {:.1f}; {:.2f} in even light with no flare",
                            outcome.after, outcome.worst, outcome.fit.residual)});
    return table(rows);
}

}  // namespace

std::string calibration_report(const std::vector<MeasuredChart>& charts,
                               const std::vector<MeasuredFlat>& flats, const ColorCalibration& result) {
    std::vector<std::string> parts;
    for (size_t i = 0; i < flats.size(); ++i) {
        const auto& gains = flats[i].field.gains;
        parts.push_back(
            table({{"flat", flats[i].name},
                   {"light", light_of(flats[i], result.flat_temperatures[i])},
                   {"shading", formatted("gains up to {:.2f} for red, {:.2f} for green and {:.2f} for blue",
                                         std::ranges::max(gains[0]), std::ranges::max(gains[1]),
                                         std::ranges::max(gains[2]))}}));
    }
    for (size_t i = 0; i < charts.size(); ++i) parts.push_back(describe(charts[i], result.charts[i]));
    return join(parts, "\n");
}

void warn_of_doubts(const std::vector<MeasuredChart>& charts, const ColorCalibration& result) {
    for (size_t i = 0; i < charts.size(); ++i)
        if (result.charts[i].fit.residual > poor_residual)
            log(LogLevel::Warning,
                formatted(
                    "{}: the chart fits poorly; look with --preview for glare, shadows and misplaced corners",
                    charts[i].name));
    if (const double flare = std::ranges::max(result.flare); flare > 0)
        log(LogLevel::Warning,
            formatted("the chart is veiled by flare, or the black level is too low, so the tuning takes a "
                      "further {:.1f}% of white off; for clearer scenes, delete its levels.flare",
                      100 * flare));
    const auto& greys = result.tuning.white_curve.knots;
    for (size_t i = 1; i < greys.size(); ++i)
        if (greys[i].second[0] / greys[i].second[1] > greys[i - 1].second[0] / greys[i - 1].second[1])
            log(LogLevel::Warning, formatted("the light of {:.0f} K is redder than that of {:.0f} K; each "
                                             "--temperature follows its own -i",
                                             greys[i].first, greys[i - 1].first));
}

}  // namespace clumen::cli

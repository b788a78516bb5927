#include "bench/report.h"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include <clumen/base/text.h>

namespace clumen::bench {
namespace {

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double place = share * (values.size() - 1);
    return std::lerp(values[std::floor(place)], values[std::ceil(place)], place - std::floor(place));
}

double median(const std::vector<double>& values) {
    return quantile(values, 0.5);
}

/// The interquartile range over the median.
double spread(const std::vector<double>& values) {
    return (quantile(values, 0.75) - quantile(values, 0.25)) / median(values);
}

/// How many times as fast as each peer on the same clock. Rounds are paired, which cancels slow drift.
std::vector<std::pair<std::string, double>> ratios(const Report& report, const Result& ours) {
    std::vector<std::pair<std::string, double>> found;
    for (const Result& peer : report.results) {
        if (ours.is_peer || !peer.is_peer || peer.times.empty()) continue;
        if (peer.work != ours.work || peer.clock != ours.clock) continue;
        std::vector<double> rounds = peer.times;
        for (size_t round = 0; round < rounds.size(); ++round) rounds[round] /= ours.times[round];
        found.emplace_back(peer.contender, median(rounds));
    }
    return found;
}

std::string figures(const Report& report, const Result& result) {
    if (!result.failure.empty()) return "FAILED: " + result.failure;
    std::string text =
        format("{:9.4f}  {:5.1f}%  {:8.0f}  {:6.2f}  {:5.2f}", median(result.times),
               100 * spread(result.times), 1000 / median(result.times), result.error.worst, result.error.rms);
    for (const auto& [peer, ratio] : ratios(report, result)) text += format("  {:.2f}x {}", ratio, peer);
    return text;
}

}  // namespace

std::string to_table(const Report& report) {
    std::string text = format("On {}\n\n", report.device);
    for (const Resident& row : report.memory)
        text += format("{}, {}: {:.1f} MB resident after {} frames\n", row.work, row.contender, row.megabytes,
                       row.frames);
    if (report.results.empty()) return text;

    size_t width = 9;
    for (const Result& result : report.results) width = std::max(width, result.contender.size());
    const auto line = [&](const auto& work, const auto& size, const auto& clock, const auto& contender,
                          const auto& rest) {
        text += format("{:14}  {:9}  {:6}  {:{}}  {}\n", work, size, clock, contender, width, rest);
    };
    line("work", "input", "clock", "contender", "median ms  spread  frames/s   worst    rms  speed-up");
    for (const Result& result : report.results)
        line(result.work, result.size, result.clock, result.contender, figures(report, result));
    return text +
           "\nSpread is the interquartile range. Worst and rms are errors in codes: against double "
           "precision, the clean "
           "picture for a denoiser, or else clumen's stages run one by one.\n";
}

std::string to_json(const Report& report) {
    using Json = nlohmann::ordered_json;
    Json json{{"device", report.device},

              {"results", Json::array()},
              {"memory", Json::array()}};
    for (const Result& result : report.results) {
        Json& row = json["results"].emplace_back(Json{{"work", result.work},
                                                      {"size", result.size},
                                                      {"clock", result.clock},
                                                      {"contender", result.contender},
                                                      {"worst_error", result.error.worst},
                                                      {"rms_error", result.error.rms}});
        if (!result.failure.empty()) {
            row["failure"] = result.failure;
            continue;
        }
        row["median_ms"] = median(result.times);
        row["spread"] = spread(result.times);
        row["rounds_ms"] = result.times;
        for (const auto& [peer, ratio] : ratios(report, result)) row["speed_up"][peer] = ratio;
    }
    for (const Resident& row : report.memory)
        json["memory"].push_back({{"work", row.work},
                                  {"contender", row.contender},
                                  {"frames", row.frames},
                                  {"resident_mb", row.megabytes}});
    return json.dump(2) + '\n';
}

}  // namespace clumen::bench

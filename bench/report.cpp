#include "bench/report.h"

#include <nlohmann/json.hpp>

#include <clumen/base/text.h>

#include "bench/figures.h"

namespace clumen::bench {
namespace {

std::string columns(const Report& report, const Result& result) {
    if (!result.failure.empty()) return "FAILED: " + result.failure;
    const Figures figures(report, result);
    std::string text =
        formatted("{:9.4f}  {:5.1f}%  {:8.4f}  {:>8}  {:6.2f}  {:5.2f}", figures.median_ms,
                  100 * figures.spread, figures.ns_per_pixel,
                  figures.share_of_limit ? formatted("{:.1f}%", 100 * *figures.share_of_limit) : "",
                  result.error.worst, result.error.rms);
    for (const auto& [peer, speed_up] : figures.speed_ups) text += formatted("  {:.2f}x {}", speed_up, peer);
    return text;
}

std::string line(std::string_view work, std::string_view size, std::string_view clock,
                 std::string_view contender, std::string_view rest) {
    return formatted("{:14}  {:9}  {:6}  {:16}  {}\n", work, size, clock, contender, rest);
}

}  // namespace

std::string table_head(const Report& report, bool of_times) {
    std::string device = formatted("On {}\n\n", report.device);
    if (!of_times) return device;
    return device +
           "Spread is the interquartile range. Worst and rms are errors in codes: against double precision, "
           "the\n"
           "clean picture for a denoiser, or else clumen's stages run one by one.\n\n" +
           line("work", "input", "clock", "contender",
                "median ms  spread  ns/pixel  of limit   worst    rms  speed-up");
}

std::string table_rows(const Report& report, const std::string& work) {
    std::string text;
    for (const Resident& row : report.memory)
        if (row.work == work)
            text += formatted("{}, {}: {:.1f} MB resident after {} frames\n", work, row.contender,
                              row.megabytes, row.frames);
    for (const Result& result : report.results)
        if (result.work == work)
            text += line(work, formatted("{}x{}", result.width, result.height), result.clock,
                         result.contender, columns(report, result));
    return text;
}

std::string to_json(const Report& report) {
    using Json = nlohmann::ordered_json;
    Json json{{"device", report.device}, {"results", Json::array()}, {"memory", Json::array()}};
    for (const Result& result : report.results) {
        Json& row = json["results"].emplace_back(Json{{"work", result.work},
                                                      {"width", result.width},
                                                      {"height", result.height},
                                                      {"clock", result.clock},
                                                      {"contender", result.contender},
                                                      {"worst_error", result.error.worst},
                                                      {"rms_error", result.error.rms}});
        if (!result.failure.empty()) {
            row["failure"] = result.failure;
            continue;
        }
        const Figures figures(report, result);
        row["median_ms"] = figures.median_ms;
        row["spread"] = figures.spread;
        row["ns_per_pixel"] = figures.ns_per_pixel;
        if (figures.share_of_limit) row["share_of_limit"] = *figures.share_of_limit;
        for (const auto& [peer, speed_up] : figures.speed_ups) row["speed_up"][peer] = speed_up;
        row["rounds_ms"] = result.times;
    }
    for (const Resident& row : report.memory)
        json["memory"].push_back({{"work", row.work},
                                  {"contender", row.contender},
                                  {"frames", row.frames},
                                  {"resident_mb", row.megabytes}});
    return json.dump(2) + '\n';
}

}  // namespace clumen::bench

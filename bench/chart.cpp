#include "bench/chart.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

#include "bench/figures.h"

namespace clumen::bench {
namespace {

constexpr int width = 760;
constexpr int label_edge = 250;
constexpr int row_height = 18;
constexpr int top = 44;
/// The scale runs from 2 to the first of these to 2 to the second.
constexpr int least_octave = -4;
constexpr int most_octave = 7;

double place_of(double speed_up) {
    const double octaves = std::clamp<double>(std::log2(speed_up), least_octave, most_octave) - least_octave;
    return label_edge + 10 + octaves * (width - label_edge - 60) / (most_octave - least_octave);
}

std::string text_at(double x, int y, std::string_view anchor, const std::string& words) {
    std::string escaped;
    for (const char c : words) escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : std::string(1, c);
    return formatted("<text x='{:.0f}' y='{}' text-anchor='{}'>{}</text>\n", x, y, anchor, escaped);
}

std::string bar(int row, const std::string& label, double speed_up) {
    const int y = top + row * row_height;
    const double from = place_of(std::min(speed_up, 1.0));
    const double to = place_of(std::max(speed_up, 1.0));
    return text_at(label_edge, y + 12, "end", label) +
           formatted("<rect x='{:.1f}' y='{}' width='{:.1f}' height='12' fill='{}'/>\n", from, y + 2,
                     to - from, speed_up < 1 ? "#c8553d" : "#2a7f9e") +
           text_at(to + 4, y + 12, "start", formatted("{:.{}f}x", speed_up, speed_up < 10 ? 2 : 0));
}

}  // namespace

std::string to_chart(const Report& report) {
    std::string bars;
    int rows = 0;
    for (const Result& result : report.results) {
        if (result.times.empty()) continue;
        for (const auto& [peer, speed_up] : Figures(report, result).speed_ups)
            bars += bar(rows++, formatted("{}, against {}", result.work, peer), speed_up);
    }
    const int bottom = top + rows * row_height;
    std::string scale = text_at(10, 16, "start", "How many times as fast clumen is, on " + report.device);
    for (int octave = least_octave; octave <= most_octave; ++octave) {
        const double speed_up = std::ldexp(1, octave);
        scale += text_at(place_of(speed_up), top - 6, "middle", formatted("{:g}", speed_up)) +
                 formatted("<path d='M{:.1f} {}V{}' stroke='{}'/>\n", place_of(speed_up), top, bottom,
                           octave == 0 ? "#444" : "#ddd");
    }
    return formatted(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
        "font-size='12'>\n<rect width='100%' height='100%' fill='white'/>\n{}{}</svg>\n",
        width, bottom + 8, scale, bars);
}

}  // namespace clumen::bench

// A bright, chequered thing on a dark ground, and an analyser that finds it.
#pragma once

#include <algorithm>

#include <clumen/pipeline/analysis.h>

#include "tests/support/run.h"

namespace clumen {

inline void PrintTo(const RegionOfInterest& r, std::ostream* out) {
    *out << r.label << ' ' << r.width << 'x' << r.height << " at " << r.x << ',' << r.y << " aged " << r.age;
}

}  // namespace clumen

namespace clumen::test {

inline bool is_inside(const RegionOfInterest& box, int x, int y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

inline Frame frame_with(const RegionOfInterest& thing, int width = 160, int height = 48) {
    return paint({"gray8", width, height},
                 [&](int, int x, int y) { return (is_inside(thing, x, y) ? 200 : 20) + 40 * ((x + y) % 2); });
}

/// Ten frames at uneven times, in which a thing moves to the right.
inline std::vector<Frame> timed_frames() {
    std::vector<Frame> frames(10);
    for (int n = 0; n < 10; ++n) {
        frames[n] = frame_with({"", 4.0 * n, 20, 10, 10});
        frames[n].timestamp = std::chrono::milliseconds(40 * n + n * n);
    }
    return frames;
}

/// The bounds of what is bright in the first channel.
inline std::vector<RegionOfInterest> find_bright(const Frame& picture, int64_t /*number*/ = 0) {
    const ref::Plane codes = ref::read_codes(picture).at(0);
    std::vector<double> columns;
    std::vector<double> rows;
    for (int y = 0; y < codes.height; ++y) {
        for (int x = 0; x < codes.width; ++x) {
            if (codes(x, y) < 130) continue;
            columns.push_back(x);
            rows.push_back(y);
        }
    }
    if (rows.empty()) return {};
    const auto [left, right] = std::ranges::minmax(columns);
    return {{"thing", left, rows.front(), right + 1 - left, rows.back() + 1 - rows.front()}};
}

inline Pipeline analysing(const std::string& description, const FrameFormat& input,
                          Analyzer analyzer = find_bright) {
    Pipeline pipeline(context(), description);
    set_analyzer(*pipeline.handler("analyze"), std::move(analyzer));
    pipeline.configure(input);
    return pipeline;
}

}  // namespace clumen::test

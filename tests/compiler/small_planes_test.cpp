// Smaller copies of planes, sampling between samples, and planes that go to or come from the host.
#include <algorithm>
#include <cmath>

#include <clumen/pipeline/lower/host_planes.h>
#include <clumen/pipeline/lower/pyramid.h>

#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

double shrunk_at(const Frame& frame, int level, int x, int y) {
    x = std::clamp(x, 0, (frame.format().width - 1) >> level);
    y = std::clamp(y, 0, (frame.format().height - 1) >> level);
    if (level == 0) return gray_at(frame, x, y);
    double sum = 0;
    for (int i = 0; i < 4; ++i) sum += shrunk_at(frame, level - 1, 2 * x + i % 2, 2 * y + i / 2);
    return sum / 4;
}

double enlarged_at(const Frame& frame, int level, int x, int y) {
    const double across = (x + 0.5) / (1 << level) - 0.5;
    const double down = (y + 0.5) / (1 << level) - 0.5;
    double sum = 0;
    for (const double row : {std::floor(down), std::floor(down) + 1})
        for (const double column : {std::floor(across), std::floor(across) + 1})
            sum += (1 - std::abs(row - down)) * (1 - std::abs(column - across)) *
                   shrunk_at(frame, level, column, row);
    return sum;
}

TEST(SmallPlanes, ShrinkTakesMeansAndEnlargeInterpolatesThem) {
    for (const int level : {1, 3}) {
        const Registry registry = with_custom([&](Graph& graph, Picture picture) {
            const Grid grid = picture.planes[0].grid;
            picture.planes = enlarge(graph, shrink(graph, picture.planes, 1 << level), 1 << level, grid);
            return picture;
        });
        for (const auto& [width, height] : awkward_sizes()) {
            const Frame in = random_frame({"gray8", width, height}, 5, 3);
            EXPECT_TRUE(gray_equals(run("custom", in, {}, {}, registry),
                                    [&](int x, int y) { return enlarged_at(in, level, x, y); }));
        }
    }
}

TEST(SmallPlanes, GoToTheHostAndComeBack) {
    // The host turns the picture round, and notes the first sample of its half-size copy.
    const Registry registry = with_custom([](Graph& graph, Picture picture) {
        const Fetched fetched = fetch(graph, {shrink(graph, picture.planes, 2)[0], picture.planes[0]});
        graph.add(HostStep{.statistics = fetched.statistics,
                           .frame_offset = 0,
                           .run = [=](const FrameState& frame, std::span<const int64_t> words) {
                               frame.metadata["corner"] = {255.0 * fetched.plane(words)[0]};
                               const std::vector<float> whole = fetched.plane(words, 1);
                               frame.notes["picture"].assign(whole.rbegin(), whole.rend());
                           }});
        picture.planes = graph.add(HostPlanes{
            .grids = {picture.planes[0].grid}, .fill = [](const FrameState& frame, std::span<float> samples) {
                std::ranges::copy(frame.notes.at("picture"), samples.begin());
            }});
        return picture;
    });
    std::vector<Frame> frames;
    frames.reserve(7);
    for (int seed = 0; seed < 7; ++seed) frames.push_back(random_frame({"gray8", 37, 11}, seed, 3));
    Pipeline pipeline(context(), "custom", {}, registry);
    pipeline.configure(frames[0].format());
    const std::vector<Frame> results = run_all(pipeline, frames);
    ASSERT_EQ(results.size(), frames.size());
    for (size_t i = 0; i < frames.size(); ++i) {
        EXPECT_NEAR(results[i].metadata.at("corner")[0], shrunk_at(frames[i], 1, 0, 0), 1e-3);
        EXPECT_TRUE(
            gray_equals(results[i], [&](int x, int y) { return gray_at(frames[i], 36 - x, 10 - y); }));
    }
}

}  // namespace
}  // namespace clumen::test

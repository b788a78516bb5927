// History, look-ahead, recursion and host steps.
#include <algorithm>

#include "tests/compiler/custom.h"

namespace clumen::test {
namespace {

constexpr Size size{37, 9};

std::vector<Frame> clip(int count) {
    std::vector<Frame> frames;
    for (int n = 0; n < count; ++n) {
        frames.push_back(random_frame({"gray8", size.width, size.height}, n + 1));
        frames.back().timestamp = std::chrono::milliseconds(40 * n);
        frames.back().metadata["number"] = {1.0 * n};
    }
    return frames;
}

const Frame& nearest(const std::vector<Frame>& frames, int n) {
    return frames[std::clamp(n, 0, static_cast<int>(frames.size()) - 1)];
}

/// Half of the frame before, and half of the one two ahead.
Picture straddle(Graph& graph, Picture picture) {
    const Plane now = picture.planes[0];
    picture.planes = graph.add(stage_of(
        "straddle",
        "INLINE floatv straddle(floatv2 in, Here at, Coefficients k) { return 0.5f * (in.x + in.y); }",
        {Operand::point({graph.at_frame(now, -1), graph.at_frame(now, 2)})}));
    return picture;
}

Pipeline configured(std::string_view description, const Expand& expand, const PipelineOptions& options = {}) {
    Pipeline pipeline(context(), description, options, with_custom(expand));
    pipeline.configure({"gray8", size.width, size.height});
    return pipeline;
}

TEST(LookAhead, EveryFrameComesOutWithItsOwnTimeAtAnyLength) {
    Pipeline pipeline = configured("custom", straddle);
    EXPECT_EQ(pipeline.plan().latency, 2);
    for (const int count : {1, 2, 3, 10}) {
        const auto in = clip(count);
        const auto out = run_all(pipeline, in);
        ASSERT_EQ(out.size(), in.size());
        for (int n = 0; n < count; ++n) {
            EXPECT_EQ(out[n].timestamp, in[n].timestamp);
            EXPECT_EQ(out[n].metadata, in[n].metadata);
            EXPECT_TRUE(gray_equals(
                out[n],
                [&](int x, int y) {
                    return (gray_at(nearest(in, n - 1), x, y) + gray_at(nearest(in, n + 2), x, y)) / 2;
                }))
                << n << " of " << count;
        }
    }
}

TEST(LookAhead, AddsUpAlongAChain) {
    for (const int count : {1, 3, 12}) {
        Pipeline pipeline = configured("custom ! custom", straddle, {.frames_in_flight = count});
        EXPECT_EQ(pipeline.plan().latency, 4);
        const auto in = clip(count);
        const auto out = run_all(pipeline, in);
        ASSERT_EQ(out.size(), in.size());
        const auto once = [&](int n, int x, int y) {
            n = std::clamp(n, 0, count - 1);
            return (gray_at(nearest(in, n - 1), x, y) + gray_at(nearest(in, n + 2), x, y)) / 2;
        };
        for (int n = 0; n < count; ++n)
            EXPECT_TRUE(gray_equals(
                out[n], [&](int x, int y) { return (once(n - 1, x, y) + once(n + 2, x, y)) / 2; }))
                << n << " of " << count;
    }
}

TEST(LookAhead, HoldsFramesBackUntilTheirFutureIsKnown) {
    Pipeline pipeline = configured("custom", straddle);
    const auto in = clip(3);
    pipeline.push(in[0]);
    pipeline.push(in[1]);
    EXPECT_FALSE(pipeline.pull());
    pipeline.push(in[2]);
    EXPECT_EQ(pipeline.pull().value().timestamp, in[0].timestamp);
    pipeline.flush();
    EXPECT_TRUE(pipeline.drain().empty());
}

TEST(LookAhead, AHeldFrameKeepsTheSettingsThatItWasPushedWith) {
    Pipeline pipeline = configured("custom ! adjust", straddle);
    const Frame grey = gray_frame(size, [](int, int) { return 100; });
    pipeline.push(grey);
    pipeline.set("adjust", "brightness", 0.2);
    pipeline.push(grey);
    const auto out = pipeline.drain();
    EXPECT_EQ(gray_at(out.at(0), 0, 0), 100);
    EXPECT_EQ(gray_at(out.at(1), 0, 0), 151);
}

Picture recursive_mean(Graph& graph, Picture picture) {
    const Plane before = graph.feedback(picture.planes[0].grid);
    Stage stage = stage_of("recur",
                           "INLINE floatv recur(floatv2 in, Here at, Coefficients k) {"
                           "    return in.x * k[0] + in.y * 0.75f; }",
                           {Operand::point({picture.planes[0], before})});
    stage.coefficients = {1,
                          [](const FrameState& frame) { return std::vector{frame.index == 0 ? 1 : 0.25}; }};
    picture.planes = graph.add(std::move(stage));
    graph.feed(before, picture.planes[0]);
    return picture;
}

TEST(Feedback, RecursesAndStartsAgainWithEachStream) {
    Pipeline pipeline = configured("custom", recursive_mean);
    const auto in = clip(6);
    const std::function<double(int, int, int)> mean = [&](int n, int x, int y) {
        return n == 0 ? gray_at(in[0], x, y) : 0.25 * gray_at(in[n], x, y) + 0.75 * mean(n - 1, x, y);
    };
    for (int stream = 0; stream < 2; ++stream) {
        const auto out = run_all(pipeline, in);
        for (int n = 0; n < 6; ++n)
            EXPECT_TRUE(gray_equals(out.at(n), [&](int x, int y) { return mean(n, x, y); }))
                << stream << ", " << n;
    }
}

/// Fills each frame with the mean of the one `offset` away, by way of the host.
Expand fill_with_mean(int offset) {
    return [offset](Graph& graph, Picture picture) {
        graph.add(HostStep{.statistics = graph.sum(picture.planes),
                           .frame_offset = offset,
                           .run = [](const FrameState& frame, std::span<const int64_t> sums) {
                               frame.metadata["mean"] = {1.0 * sums[0] / 65536 / size.width / size.height};
                           }});
        Stage fill = stage_of("fill", "INLINE floatv fill(Here at, Coefficients k) { return k[0]; }", {});
        fill.grid = picture.planes[0].grid;
        fill.coefficients = {1, [](const FrameState& frame) { return frame.metadata.at("mean"); }};
        picture.planes = graph.add(std::move(fill));
        return picture;
    };
}

double mean_code(const Frame& frame) {
    double sum = 0;
    for (int i = 0; i < size.width * size.height; ++i) sum += gray_at(frame, i % size.width, i / size.width);
    return sum / size.width / size.height;
}

TEST(HostStep, SeesTheStatisticsOfTheFrameThatItAsksFor) {
    const auto in = clip(8);
    for (const int offset : {-3, 0, 4}) {
        Pipeline pipeline = configured("custom", fill_with_mean(offset));
        EXPECT_EQ(pipeline.plan().latency, std::max(offset, 0));
        const auto out = run_all(pipeline, in);
        ASSERT_EQ(out.size(), in.size());
        for (int n = 0; n < 8; ++n) {
            const double expected = mean_code(nearest(in, n + offset));
            EXPECT_NEAR(255 * out[n].metadata.at("mean")[0], expected, 0.002) << offset << ", " << n;
            EXPECT_TRUE(gray_equals(out[n], [&](int, int) { return expected; }));
        }
    }
}

TEST(HostStep, WithNoStatisticsLooksAheadAtTheStepsBeforeIt) {
    double latest = -1;
    Pipeline pipeline = configured("custom", [&](Graph& graph, Picture picture) {
        graph.add(HostStep{.run = [&](const FrameState& frame, std::span<const int64_t>) {
            latest = std::chrono::duration<double, std::milli>(frame.timestamp.value()).count();
        }});
        graph.add(HostStep{.frame_offset = 3, .run = [&](const FrameState& frame, std::span<const int64_t>) {
                               frame.metadata["latest"] = {latest};
                           }});
        return picture;
    });
    EXPECT_EQ(pipeline.plan().latency, 3);
    const auto out = run_all(pipeline, clip(6));
    for (int n = 0; n < 6; ++n) EXPECT_EQ(out.at(n).metadata.at("latest")[0], 40 * std::min(n + 3, 5));
}

TEST(HostStep, ThatThrowsLeavesAPipelineThatWorks) {
    Pipeline pipeline = configured("custom", [](Graph& graph, Picture picture) {
        graph.add(HostStep{.run = [](const FrameState& frame, std::span<const int64_t>) {
            if (frame.metadata.contains("bad")) throw Error(ErrorCode::BadData, "a bad frame");
        }});
        return picture;
    });
    auto in = clip(3);
    in[1].metadata["bad"] = {};
    pipeline.push(in[0]);
    EXPECT_TRUE(fails([&] { pipeline.push(in[1]); }, {"a bad frame"}, ErrorCode::BadData));
    pipeline.push(in[2]);
    const auto out = pipeline.drain();
    ASSERT_EQ(out.size(), 2U);
    EXPECT_TRUE(same_pixels(out[0], in[0]));
    EXPECT_TRUE(same_pixels(out[1], in[2]));
}

}  // namespace
}  // namespace clumen::test

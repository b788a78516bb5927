// `stabilize` from the picture alone.
#include "modules/stabilize/tracker.h"
#include "tests/compiler/custom.h"
#include "tests/stabilize/film.h"

namespace clumen::test {
namespace {

/// The tracks from the first frame to the second.
stabilize::Tracks tracks_of(const std::vector<Frame>& frames, int items) {
    stabilize::Tracks found;
    const Expand track = [&](Graph& graph, Picture picture) {
        const stabilize::Tracker tracker(graph, picture, items);
        graph.add(HostStep{"read", tracker.statistics(), 0,
                           [&found, tracker](const FrameState&, std::span<const int64_t> counts) {
                               found = tracker.read(counts);
                           }});
        return picture;
    };
    Pipeline pipeline(context(), "custom", {}, with_custom(track));
    pipeline.configure(frames[0].format());
    run_all(pipeline, frames);
    return found;
}

TEST(Tracker, FindsShiftsToATenthOfAPixelInChangingLightWithOneWorkItemOrSixteen) {
    const Vec2 shift{11.3, -6.6};
    const auto frames = film(
        2, [&](int n, Vec2 pixel) { return pixel - shift * n; },
        [](int n, Vec2 world, Vec2) { return texture(world) * (1 - 0.3 * n) + 0.1 * n; });
    for (const int items : {1, 16}) {
        const std::vector<stabilize::Track> patches = tracks_of(frames, items).patches;
        const size_t right = std::ranges::count_if(patches, [&](const stabilize::Track& track) {
            return length(track.shift - shift) < 0.1 && track.match > 0.95;
        });
        EXPECT_GT(right, patches.size() * 9 / 10) << items;
    }
}

TEST(Stabilize, TakesOutShakeWithinTheCropAndReportsIt) {
    const auto in = film(40, handheld(2.5));
    const auto out = run_clip("stabilize crop=0.1", in);
    ASSERT_EQ(out.size(), in.size());
    EXPECT_GT(jitter(in), 4);
    EXPECT_LT(jitter(out), 0.12);
    EXPECT_TRUE(no_empty_border(out));
    for (int n = 1; n < 40; ++n) {
        EXPECT_EQ(out[n].timestamp, in[n].timestamp);
        EXPECT_GT(kept(out[n], in[n]), 0.897);
        const std::vector<double>& motion = out[n].metadata.at("stabilize.motion");
        EXPECT_LT(length(Vec2{motion[0], motion[1]} - (shake(n - 1, 2.5) - shake(n, 2.5))), 0.06) << n;
    }
}

TEST(Stabilize, TenFramesInGiveTenOutWithTheirTimes) {
    const auto in = film(10, handheld(2));
    // The default holds back more frames than there are.
    for (const char* description : {"stabilize", "stabilize lookahead=4"})
        EXPECT_TRUE(same_times(run_clip(description, in), in)) << description;
}

TEST(Stabilize, KeepsAPanWithOrWithoutLookAhead) {
    const auto in = film(50, handheld(1.5, {3, 0.5}));
    for (const auto& [lookahead, most_jitter] : {std::pair(15, 0.12), std::pair(0, 0.25)}) {
        Pipeline pipeline(context(), "stabilize crop=0.1 lookahead=" + std::to_string(lookahead));
        pipeline.configure(in[0].format());
        EXPECT_EQ(pipeline.plan().latency, lookahead);
        const auto out = run_all(pipeline, in);
        EXPECT_LT(jitter(std::span(out).subspan(25)), most_jitter) << lookahead;
        EXPECT_NEAR((gaze(out[49]) - gaze(out[29])).x / 20, 3, 0.3) << lookahead;
        EXPECT_TRUE(no_empty_border(out));
    }
}

TEST(Stabilize, ShakeBeyondTheCropLeavesNoEmptyBorder) {
    const auto in = film(24, handheld(7));
    for (const std::string more : {"lookahead=0", "readout=0.03"}) {
        const auto out = run_clip("stabilize crop=0.04 crop-mode=fixed " + more, in);
        EXPECT_TRUE(no_empty_border(out)) << more;
        EXPECT_LT(jitter(out), 0.8 * jitter(in)) << more;
        EXPECT_NEAR(kept(out[20], in[20]), 0.96, 0.01);
    }
}

TEST(Stabilize, FollowsTheBackgroundPastASubjectThatComesToFillMostOfThePicture) {
    const Scenery bus = [](int n, Vec2 world, Vec2) {
        const Vec2 on_bus = world - Vec2{4.0 * n - 75, 4 * std::sin(n)};
        return on_bus.x < 0 ? texture(on_bus, 5) : texture(world);
    };
    // By the end it covers two thirds.
    const auto out = run_clip("stabilize crop=0.1", film(28, handheld(2), bus));
    EXPECT_LT(jitter(out), 0.2);
    EXPECT_LT(length(gaze(out.back()) - gaze(out.front())), 2);
}

TEST(Stabilize, FindsItsWayInHeavyNoise) {
    const Scenery dusk = [](int n, Vec2 world, Vec2 pixel) {
        return 0.2 * texture(world * 0.4) + 0.12 * texture(pixel * 13, n + 1);
    };
    const auto in = film(20, handheld(2.5), dusk);
    EXPECT_LT(jitter(run_clip("stabilize crop=0.1", in)), 0.2 * jitter(in));
}

TEST(Stabilize, LeavesATripodClipAsItIs) {
    const Scenery walker = [](int n, Vec2 world, Vec2) {
        const Vec2 on_walker = world - Vec2{2.0 * n - 30, 0};
        return std::abs(on_walker.x) < 20 && std::abs(on_walker.y) < 40 ? texture(on_walker, 5)
                                                                        : texture(world);
    };
    const auto in = film(24, handheld(0), walker);
    const auto out = run_clip("stabilize", in);
    for (size_t n = 0; n < in.size(); ++n) EXPECT_TRUE(same_pixels(out[n], in[n])) << n;
}

TEST(Stabilize, ACutCarriesNothingOverFromTheShotBefore) {
    const Camera camera = [](int n, Vec2 pixel) { return n < 20 ? handheld(2, {4, 0})(n, pixel) : pixel; };
    const auto in = film(32, camera, [](int n, Vec2 world, Vec2) { return texture(world, n < 20 ? 0 : 3); });
    const auto out = run_clip("stabilize crop=0.1", in);
    EXPECT_LT(jitter(std::span(out).first(20)), 0.15);
    for (size_t n = 20; n < in.size(); ++n) EXPECT_TRUE(same_pixels(out[n], in[n])) << n;
}

TEST(Stabilize, RidesOutBlankFrames) {
    const auto is_blank = [](int n) { return n < 2 || n == 12 || (n >= 24 && n < 30); };
    const auto in =
        film(42, handheld(2), [&](int n, Vec2 world, Vec2) { return is_blank(n) ? 0 : texture(world); });
    const auto out = run_clip("stabilize crop=0.1", in);
    EXPECT_TRUE(no_empty_border(out));
    for (const int first : {2, 13, 30}) EXPECT_LT(jitter(std::span(out).subspan(first, 10)), 0.25) << first;
    EXPECT_FALSE(out[12].metadata.contains("stabilize.motion"));
    EXPECT_NEAR(kept(out[14], in[14]), kept(out[11], in[11]), 0.01) << "a flash is no cut";
}

TEST(Stabilize, StartsAfreshWithEachStream) {
    const auto in = film(6, handheld(2));
    Pipeline pipeline(context(), "stabilize");
    pipeline.configure(in[0].format());
    const auto first = run_all(pipeline, in);
    EXPECT_EQ(run_all(pipeline, {in[3]}).size(), 1U);
    const auto again = run_all(pipeline, in);
    for (size_t n = 0; n < in.size(); ++n) EXPECT_TRUE(same_pixels(again[n], first[n]));
}

/// Two frames, of which the second has moved by (6, 2).
std::vector<Frame> moved_pair(const FrameFormat& shape) {
    const auto painted = [&](int n) {
        return paint(shape, [&](int, int x, int y) {
            return 30 + 190 * texture(Vec2{x - 6.0 * n, y - 2.0 * n} * 0.5);
        });
    };
    return {painted(0), painted(1)};
}

TEST(Stabilize, TracksColourAtOddSizesAndThroughEarlierWarps) {
    const auto motion = [&](const std::string& description, const FrameFormat& shape) {
        const std::vector<double> found =
            run_clip(description, moved_pair(shape))[1].metadata.at("stabilize.motion");
        return Vec2{found[0], found[1]};
    };
    EXPECT_LT(length(motion("stabilize method=bilinear", {"rgb", 131, 77}) - Vec2{6, 2}), 0.05);
    EXPECT_LT(length(motion("flip ! stabilize", {"nv12", 801, 451}) - Vec2{-6, 2}), 0.05);
}

TEST(Stabilize, AgreesUnfused) {
    const auto in = moved_pair({"gray8", 67, 45});
    const std::string description = "stabilize crop-mode=fixed method=bilinear";
    EXPECT_TRUE(
        same_pixels(run_clip(description, in, {.fuse = false})[1], run_clip(description, in)[1], {1}));
}

TEST(Stabilize, ResamplesOnceBetweenDewarpAndScale) {
    const Pipeline pipeline(context(), "dewarp ! stabilize ! scale width=1280");
    const PlanSummary plan = pipeline.explain({{"nv12", 1920, 1080}});
    // The last kernel goes from the input frame to the output. Others warp only the tracker's copy, or a
    // mesh.
    EXPECT_THAT(plan.steps.back().stages,
                testing::ElementsAre("unpack nv12", "dewarp + stabilize + scale", "pack nv12"));
    for (const PlanSummary::Step& step : std::span(plan.steps).first(plan.steps.size() - 1)) {
        const std::string stages = testing::PrintToString(step.stages);
        EXPECT_TRUE(stages.find("dewarp") == std::string::npos || std::stoi(step.shape) <= 480) << stages;
    }
}

TEST(Stabilize, LeavesAPictureTooSmallToTrackAndSaysSo) {
    const Pipeline pipeline(context(), "stabilize");
    EXPECT_THAT(pipeline.explain({{"gray8", 64, 31}}).warnings,
                testing::ElementsAre(testing::HasSubstr("32x32")));
}

}  // namespace
}  // namespace clumen::test

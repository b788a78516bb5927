#include <future>

#include <clumen/pipeline/regions.h>

#include "tests/analysis/scene.h"

namespace clumen::test {
namespace {

using Regions = std::vector<RegionOfInterest>;

/// How many of a box's pixels still differ from their neighbours as the chequers do.
int legible(const Frame& frame, const RegionOfInterest& box) {
    const ref::Plane codes = ref::read_codes(frame).at(0);
    int count = 0;
    for (int y = 0; y < codes.height; ++y)
        for (int x = 0; x < codes.width; ++x) count += is_inside(box, x, y) && codes(x, y) != codes(x ^ 1, y);
    return count;
}

const RegionOfInterest everything{"", 0, 0, 160, 48};

/// Passes if the thing is hidden in each frame, as it goes through `places`, and some of the rest is not.
testing::AssertionResult hides(const std::string& description, const std::vector<double>& places,
                               const Analyzer& analyzer = find_bright) {
    std::vector<Frame> frames(places.size());
    std::ranges::transform(places, frames.begin(), [](double x) { return frame_with({"", x, 20, 10, 10}); });
    Pipeline pipeline = analysing(description, frames[0].format(), analyzer);
    const auto results = run_all(pipeline, frames);
    for (size_t i = 0; i < places.size(); ++i) {
        if (legible(results.at(i), {"", places[i], 20, 10, 10}) > 0)
            return testing::AssertionFailure() << "it shows in frame " << i;
        if (legible(results[i], everything) < 1000)
            return testing::AssertionFailure() << "too much is hidden in frame " << i;
    }
    return testing::AssertionSuccess();
}

TEST(Overlay, WarnsWhenItProbablyHidesLessThanIsWanted) {
    const auto warnings = [](const std::string& description, const Frame& input) {
        const CapturedLog log;
        run(description, input);
        return log.messages(LogLevel::Warning);
    };
    using testing::ElementsAre, testing::HasSubstr;
    Frame input = frame_with({"", 20, 20, 10, 10});
    EXPECT_THAT(warnings("overlay style=pixelate", input), ElementsAre(HasSubstr("no analysis")));
    add_region(input.metadata, {"face", 20, 20, 10, 10});
    EXPECT_THAT(warnings("overlay style=pixelate labels=faces", input), ElementsAre(HasSubstr("'face'")));
    EXPECT_THAT(warnings("overlay style=pixelate labels=plate", input), testing::IsEmpty());
}

TEST(Overlay, DrawsAnOutlineAndALabelAndNothingElse) {
    for (const char* pixels : {"rgb", "p010"}) {
        Frame input = random_frame({pixels, 97, 61});
        add_region(input.metadata, {"T", 30, 20, 40, 30});
        add_region(input.metadata, {"other", 0, 0, 97, 61});
        const ref::Image before = ref::decode(input);
        const ref::Image after = ref::decode(run("overlay labels=t,u", input));
        // The label's plate is 10x14, and ends with the outline's top.
        const auto in_plate = [](int x, int y) { return is_inside({"", 30, 8, 10, 14}, x, y); };
        const auto in_letter = [](int x, int y) {
            return is_inside({"", 32, 10, 6, 2}, x, y) || is_inside({"", 34, 10, 2, 10}, x, y);
        };
        for (size_t c = 0; c < 3; ++c) {
            const int step = after.planes[c].width == 97 ? 1 : 2;
            const double ink = after.planes[c](68 / step, 48 / step);
            const ref::Plane expected =
                ref::generate(after.planes[c].width, after.planes[c].height, [&](int u, int v) {
                    const int x = u * step;
                    const int y = v * step;
                    const bool in_outline =
                        is_inside({"", 30, 20, 40, 30}, x, y) && !is_inside({"", 32, 22, 36, 26}, x, y);
                    return in_letter(x, y) ? 0 : in_plate(x, y) || in_outline ? ink : before.planes[c](u, v);
                });
            EXPECT_EQ(after.planes[c].samples, expected.samples) << pixels << c;
        }
    }
}

TEST(Overlay, PixelatesWithTheMeansOfBlocksThatSuitTheRegion) {
    for (const auto& [pixels, fuse] : {std::pair("rgba", true), std::pair("i420p10", false)}) {
        Frame input = random_frame({pixels, 97, 61});
        const RegionOfInterest face{"face", 32, 16, 32, 32};
        add_region(input.metadata, face);
        const ref::Image before = ref::decode(input);
        const auto pixelated = [&](const ref::Plane& plane) {
            const int step = plane.width == 97 ? 1 : 2;
            const int side = 8 / step;
            return ref::generate(plane.width, plane.height, [&](int x, int y) {
                if (!is_inside(face, x * step, y * step)) return plane(x, y);
                double sum = 0;
                for (int i = 0; i < side * side; ++i)
                    sum += plane(x - x % side + i % side, y - y % side + i / side);
                return sum / side / side;
            });
        };
        ref::Image expected = before;
        std::ranges::transform(before.planes, expected.planes.begin(), pixelated);
        if (before.alpha) expected.alpha = pixelated(*before.alpha);
        EXPECT_TRUE(matches(run("overlay style=pixelate blocks=4 margin=0", input, {}, {.fuse = fuse}),
                            expected, {pixels}, rounding));
    }
}

TEST(Overlay, HidesAFastThingBetweenAnalysesAndAfterTheLast) {
    const std::vector<double> places{0, 12, 24, 36, 48, 60, 72, 84, 96, 108, 120, 132};
    EXPECT_TRUE(hides("analyze interval=4 ! overlay style=pixelate", places));
    EXPECT_FALSE(hides("analyze interval=4 ! overlay style=pixelate lookahead=0", places));
}

TEST(Overlay, HidesAThingThatTheAnalyserMissesAtFirstOrForAWhile) {
    const auto forgetful = [](const Frame& picture, int64_t number) {
        return number == 2 || number == 3 || number == 9 ? find_bright(picture) : Regions{};
    };
    const std::vector<double> places{10, 16, 22, 28, 34, 40, 46, 52, 58, 64, 70, 76};
    EXPECT_TRUE(hides("analyze ! overlay style=pixelate", places, forgetful));
    EXPECT_FALSE(hides("analyze ! overlay style=pixelate hold=0", places, forgetful));
}

TEST(Overlay, HidesAThingThatTheFirstAnalysisMissed) {
    EXPECT_TRUE(hides(
        "analyze interval=3 ! overlay style=pixelate", {0, 4, 8, 12, 16},
        [](const Frame& picture, int64_t number) { return number > 0 ? find_bright(picture) : Regions{}; }));
}

TEST(Overlay, TenFramesInGiveTenOutWithTheirTimes) {
    const auto frames = timed_frames();
    // The second holds back more frames than there are.
    for (const int lookahead : {3, 16}) {
        Pipeline pipeline = analysing(
            "analyze ! overlay style=pixelate lookahead=" + std::to_string(lookahead), frames[0].format());
        EXPECT_GE(pipeline.plan().latency, lookahead);
        EXPECT_TRUE(same_times(run_all(pipeline, frames), frames)) << lookahead;
    }
}

TEST(Overlay, LetsGoOfAThingThatHasLeft) {
    std::vector frames(6, frame_with({}));
    frames[0] = frame_with({"", 50, 20, 10, 10});
    Pipeline pipeline = analysing("analyze ! overlay style=pixelate hold=3", frames[0].format());
    const auto results = run_all(pipeline, frames);
    EXPECT_FALSE(same_pixels(results.at(3), frames[3]));
    EXPECT_TRUE(same_pixels(results.at(4), frames[4]));
}

TEST(Overlay, HidesEverythingUntilThereIsAnAnalysisAndOnceItIsTooOld) {
    const std::vector frames(4, frame_with({}));
    std::promise<void> go;
    Pipeline live = analysing("analyze wait=never ! overlay style=pixelate", frames[0].format(),
                              [gone = go.get_future().share()](const Frame&, int64_t) {
                                  gone.wait_for(std::chrono::minutes(1));
                                  return Regions{};
                              });
    const auto unexamined = run_all(live, frames);
    go.set_value();
    ASSERT_EQ(unexamined.size(), 4);
    for (const Frame& result : unexamined) EXPECT_EQ(legible(result, everything), 0);

    Pipeline sparse = analysing("analyze interval=9 ! overlay style=pixelate max-age=2", frames[0].format());
    const auto results = run_all(sparse, frames);
    EXPECT_TRUE(same_pixels(results.at(2), frames[2]));
    EXPECT_EQ(legible(results.at(3), everything), 0);
}

TEST(Overlay, HidesACrowdAndTheLeastPicture) {
    Frame crowd = frame_with({});
    for (int i = 0; i < 120; ++i)
        add_region(crowd.metadata, {"face", 8.0 * (i % 20), std::floor(i / 20.0) * 8, 7, 7});
    EXPECT_EQ(legible(run("overlay style=pixelate margin=0", crowd), everything), 0);
    Frame least = frame_with({}, 2, 2);
    add_region(least.metadata, {"face", -1e8, -1e8, 2e8, 2e8});
    EXPECT_TRUE(same_pixels(run("overlay style=pixelate", least), flat_frame({"gray8", 2, 2}, {40})));
}

}  // namespace
}  // namespace clumen::test

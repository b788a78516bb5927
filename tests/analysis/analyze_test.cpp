#include <future>
#include <thread>

#include <clumen/clumen_c.h>
#include <clumen/pipeline/graph.h>
#include <clumen/pipeline/regions.h>

#include "tests/analysis/scene.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Regions = std::vector<RegionOfInterest>;

RegionOfInterest thing_at(double x, int age = 0) {
    return {"thing", x, 8, 16, 12, 1, age};
}

std::vector<Frame> moving_frames(int count) {
    std::vector<Frame> frames;
    frames.reserve(count);
    for (int i = 0; i < count; ++i) frames.push_back(frame_with(thing_at(4.0 * i)));
    return frames;
}

TEST(Analyze, EachFrameGetsItsOwnRegionsFromAnotherThreadAndKeepsItsPixels) {
    const auto frames = moving_frames(6);
    Pipeline pipeline = analysing("analyze", frames[0].format(),
                                  [own = std::this_thread::get_id()](const Frame& picture, int64_t number) {
                                      EXPECT_NE(std::this_thread::get_id(), own);
                                      std::this_thread::sleep_for(std::chrono::milliseconds(number % 2 * 20));
                                      return find_bright(picture);
                                  });
    for (int stream = 0; stream < 2; ++stream) {
        const auto results = run_all(pipeline, frames);
        ASSERT_EQ(results.size(), frames.size());
        for (int i = 0; i < 6; ++i) {
            EXPECT_THAT(regions_of(results[i].metadata), ElementsAre(thing_at(4.0 * i)));
            EXPECT_TRUE(same_pixels(results[i], frames[i]));
        }
    }
}

TEST(Analyze, TenFramesInGiveTenOutWithTheirTimes) {
    const auto frames = timed_frames();
    for (const char* description : {"analyze", "analyze interval=4", "analyze wait=never"}) {
        Pipeline pipeline = analysing(description, frames[0].format());
        EXPECT_TRUE(same_times(run_all(pipeline, frames), frames)) << description;
    }
}

TEST(Analyze, TheCopyIsSmallRgbWithSquarePixels) {
    const Frame input = flat_frame({"nv12", 96, 48, {}, {2, 1}}, {81, 90, 240});
    Frame seen;
    Pipeline pipeline =
        analysing("analyze size=48 min-confidence=0.5", input.format(), [&](const Frame& picture, int64_t) {
            seen = picture;
            return Regions{{"a", 12, 3, 6, 3, 0.5}, {"b", 0, 0, 5, 5, 0.4}};
        });
    EXPECT_THAT(regions_of(run_all(pipeline, {input}).at(0).metadata),
                ElementsAre(RegionOfInterest{"a", 24, 12, 12, 12, 0.5}));
    EXPECT_TRUE(same_pixels(seen, flat_frame({"rgb", 48, 12}, {255, 0, 0}), {1}));
}

TEST(Analyze, FramesBetweenAnalysesCarryTheLastRegionsAndTheirAge) {
    const auto frames = moving_frames(5);
    Pipeline pipeline = analysing("analyze interval=3", frames[0].format());
    const auto results = run_all(pipeline, frames);
    for (int i = 0; i < 5; ++i)
        EXPECT_THAT(regions_of(results.at(i).metadata), ElementsAre(thing_at(4.0 * (i - i % 3), i % 3)));
}

TEST(Analyze, AStuckAnalyserDoesNotStallALiveStream) {
    std::promise<void> go;
    auto frames = moving_frames(10);
    for (Frame& frame : frames) frame.metadata[live_key] = {1};
    Pipeline pipeline = analysing("analyze", frames[0].format(),
                                  [gone = go.get_future().share()](const Frame& picture, int64_t) {
                                      gone.wait_for(std::chrono::minutes(1));
                                      return find_bright(picture);
                                  });
    for (const Frame& frame : frames) pipeline.push(frame);
    int pulled = 0;
    for (; const auto result = pipeline.pull(); ++pulled)
        EXPECT_EQ(result->metadata, (Metadata{{analysis_age_key, {HUGE_VAL}}, {live_key, {1}}}));
    EXPECT_EQ(pulled, 9);

    go.set_value();
    Regions found;
    for (; found.empty() && pulled < 100000; ++pulled) {
        pipeline.push(frames.back());
        found = regions_of(pipeline.pull().value_or(Frame()).metadata);
    }
    EXPECT_THAT(found, ElementsAre(thing_at(0, pulled - 1)));
}

TEST(Analyze, RegionsStayOnTheThingThroughAnyStraightGeometry) {
    Frame input = frame_with(thing_at(24));
    for (const std::string description :
         {"analyze ! flip ! crop x=100 y=2 width=28 height=30",
          "rotate angle=90 ! analyze ! rotate angle=180",
          "crop x=4 y=4 ! analyze size=78 ! scale width=78 height=11 method=area ! rotate angle=270"}) {
        Pipeline pipeline = analysing(description, input.format());
        const Frame result = run_all(pipeline, {input}).at(0);
        EXPECT_EQ(regions_of(result.metadata), find_bright(result)) << description;
        EXPECT_EQ(find_bright(result).size(), 1);
    }
    add_region(input.metadata, thing_at(24));
    EXPECT_THAT(regions_of(run("crop x=60", input).metadata), IsEmpty());
    input.metadata["regions.odd"] = {1, 2, 3};
    EXPECT_TRUE(fails([&] { run("crop x=60", input); }, {"regions.odd"}));
}

TEST(Analyze, AFreeTurnLeavesTheBoxAroundTheThing) {
    const Frame input = frame_with({"", 90, 30, 24, 10}, 160, 120);
    Pipeline pipeline =
        analysing("flip ! analyze ! rotate angle=30 ! crop x=8 ! overlay labels=none", input.format());
    const Frame result = run_all(pipeline, {input}).at(0);
    const RegionOfInterest carried = regions_of(result.metadata).at(0);
    const RegionOfInterest seen = find_bright(result).at(0);
    for (const auto side :
         {&RegionOfInterest::x, &RegionOfInterest::y, &RegionOfInterest::width, &RegionOfInterest::height})
        EXPECT_NEAR(carried.*side, seen.*side, 2);
}

TEST(Analyze, RegionsAreNotTrustedAfterAWarp) {
    struct Bend : CLImageHandler {
        using CLImageHandler::CLImageHandler;
        Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
            const Stage same{
                .source = {"same.cl",
                           "INLINE floatv4 same(floatv4 p, Here at, Coefficients k) { return p; }"},
                .function = "same"};
            const Warp warp{.width = picture.width, .height = picture.height, .map = same};
            return graph.warp(std::move(picture), warp);
        }
    };
    Registry registry = Registry::built_in();
    registry.add({.name = "bend", .create = create_handler<Bend>});
    Frame input = frame_with(thing_at(24));
    add_region(input.metadata, thing_at(24));
    EXPECT_EQ(run("bend", input, {}, {}, registry).metadata, (Metadata{{analysis_age_key, {HUGE_VAL}}}));
    EXPECT_TRUE(fails([&] { run("bend ! overlay", input, {}, {}, registry); }, {"through bend"}));

    Pipeline pipeline(context(), "bend ! analyze ! overlay", {}, registry);
    set_analyzer(*pipeline.handler("analyze"), find_bright);
    pipeline.configure(input.format());
    EXPECT_THAT(regions_of(run_all(pipeline, {input}).at(0).metadata), ElementsAre(thing_at(24)));
}

TEST(Analyze, FaultsAreErrorsThatNameTheCause) {
    const Frame input = frame_with(thing_at(0));
    const auto with = [&](const Analyzer& analyzer) {
        return [&input, analyzer] {
            Pipeline pipeline = analysing("analyze", input.format(), analyzer);
            run_all(pipeline, {input});
        };
    };
    EXPECT_TRUE(fails(with([](const Frame&, int64_t) -> Regions { throw Error(ErrorCode::Io, "no model"); }),
                      {"no model"}, ErrorCode::Io));
    EXPECT_TRUE(fails(with([](const Frame&, int64_t) { return Regions{thing_at(NAN)}; }), {"frame 0", "nan"},
                      ErrorCode::BadData));
    EXPECT_TRUE(fails([&] { run("analyze", input); }, {"analyzer="}));
    EXPECT_TRUE(fails([] { set_analyzer(*Registry::built_in().create("blur"), find_bright); }, {"blur"}));
}

TEST(Analyze, AProgramInCGivesItsOwn) {
    clumen_pipeline* pipeline = nullptr;
    ASSERT_EQ(clumen_pipeline_create("analyze name=cats", nullptr, &pipeline), CLUMEN_OK);
    double confidence = 0.25;
    const auto analyze = [](void* state, const clumen_analysis* analysis) -> const char* {
        const clumen_region region{"cat", 1, 2, 3, 4, *static_cast<double*>(state)};
        analysis->report(analysis, &region);
        return nullptr;
    };
    EXPECT_EQ(clumen_pipeline_set_analyzer(pipeline, "cats", nullptr, nullptr),
              CLUMEN_ERROR_INVALID_ARGUMENT);
    ASSERT_EQ(clumen_pipeline_set_analyzer(pipeline, "cats", analyze, &confidence), CLUMEN_OK);
    const clumen_format format{.struct_size = sizeof format, .width = 16, .height = 8, .pixels = "gray8"};
    clumen_frame* input = nullptr;
    clumen_frame* result = nullptr;
    ASSERT_EQ(clumen_pipeline_configure(pipeline, &format, nullptr, nullptr), CLUMEN_OK);
    clumen_pipeline_acquire_input(pipeline, 0, &input);
    clumen_pipeline_push(pipeline, input, nullptr);
    clumen_pipeline_drain(pipeline);
    ASSERT_EQ(clumen_pipeline_pull(pipeline, &result), CLUMEN_OK);
    std::array<double, 6> numbers{};
    clumen_frame_metadata(result, "regions.cat", numbers.data(), numbers.size());
    EXPECT_THAT(numbers, ElementsAre(1, 2, 3, 4, 0.25, 0));
    clumen_frame_free(input);
    clumen_frame_free(result);
    clumen_pipeline_free(pipeline);
}

TEST(Analyze, ABacklitSubjectSteersTheExposureOfAnIspBeforeIt) {
    const RegionOfInterest subject{"face", 0, 32, 64, 64};
    const Frame input =
        paint({"rggb10", 256, 128}, [&](int, int x, int y) { return is_inside(subject, x, y) ? 40 : 200; });
    const auto gains = [&](const std::string& metering) {
        // Found after a flip and a scale, so it has to be mapped back.
        Pipeline pipeline = analysing(
            "isp quality=fast black-level.level=0 exposure.protect-highlights=off exposure.metering=" +
                metering + " ! flip ! analyze size=128",
            input.format(), [](const Frame&, int64_t number) {
                return number % 5 == 4 ? Regions{} : Regions{{"face", 96, 16, 32, 32}};
            });
        std::vector<double> all;
        for (const Frame& result : run_all(pipeline, std::vector(60, input)))
            all.push_back(result.metadata.at("exposure.digital-gain").at(0));
        return all;
    };
    const std::vector<double> steered = gains("regions");
    EXPECT_LT(gains("center").back(), 1.2);
    // Middle gray would take 4.6, and the rest of the picture keeps a small say.
    for (int i = 54; i < 60; ++i) EXPECT_NEAR(steered.at(i), 3.7, 0.3);
    EXPECT_EQ(gains("regions"), steered);
}

}  // namespace
}  // namespace clumen::test

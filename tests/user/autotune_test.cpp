// What autotune does with its findings. Which candidate is fastest is for benchmarks, not tests.
#include <clumen/cl/program_store.h>
#include <clumen/pipeline/autotune.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/tune/stored_schedule.h>

#include "tests/compiler/custom.h"
#include "tests/user/user_file.h"

namespace clumen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const FrameFormat gray{"gray8", 64, 48};

constexpr const char* version_1 = R"({
  "format": "clumen-autotune", "version": 1,
  "schedule": {"windows": "tile", "lanes": 2, "tile_width": 20, "tile_height": 6, "group_size": 1,
               "choices": {"adjust#0.cut-after": 1}}
})";

class Autotune : public testing::Test {
protected:
    Ref<CLContext> fresh_context() const {
        return CLContext::create(context()->device(), ProgramCache(cache_.path()));
    }

    void store(const std::string& chain, const std::string& text) const {
        ProgramStore::of(*fresh_context())
            .remember(autotune_key(Chain(chain, Registry::standard()).expand({gray}, {})), text);
    }

    PlanSummary plan(const std::string& chain, const PipelineOptions& options = {},
                     const FrameFormat& in = gray) const {
        return Pipeline(fresh_context(), chain, options).explain({in});
    }

private:
    TemporaryFolder cache_;
};

TEST_F(Autotune, RejectsACandidateWithAnotherPictureAndStoresItsResult) {
    const UserFile file(
        "// clumen: point pixels=luma\n// clumen: tune name=WAY values=1,2,3,4\n"
        "#if WAY == 4\n#error no fourth way\n#endif\n"
        "float f(float in, Pixel at) { return WAY == 1 ? in * 0.5f : WAY == 2 ? in * 0.4f : in / 2; }\n");
    std::vector<AutotuneTrial> trials;
    AutotuneOptions options{.budget = std::chrono::hours(1)};
    options.on_trial = [&](const AutotuneTrial& trial) {
        trials.push_back(trial);
        if (trials.size() == 3) options.budget = {};
    };
    const AutotuneResult result =
        autotune(fresh_context(), file.handler(), {random_frame(gray)}, {}, options);

    ASSERT_EQ(trials.size(), 3U);
    EXPECT_EQ(trials[0].outcome, AutotuneTrial::Outcome::Differs);
    EXPECT_THAT(to_string(trials[0].schedule), HasSubstr("WAY=2"));
    EXPECT_GT(trials[1].milliseconds, 0);
    EXPECT_THAT(trials[2].problem, HasSubstr("no fourth way"));
    EXPECT_FALSE(result.complete);
    EXPECT_THAT(to_string(result.schedule), testing::AnyOf("default", HasSubstr("WAY=3")));
    EXPECT_TRUE(std::filesystem::exists(result.file));
    EXPECT_TRUE(plan(file.handler()).autotuned);
}

TEST_F(Autotune, AStoredResultShapesLaterPlansOfTheSameChainOnly) {
    store("adjust ! sharpen", version_1);
    const PlanSummary tuned = plan("adjust hue=9 ! sharpen amount=2");
    ASSERT_EQ(tuned.steps.size(), 2U);
    EXPECT_THAT(tuned.steps[1].shape, HasSubstr("2 lanes, 20x6 pixels to a group of 1, 2 phases"));

    EXPECT_EQ(plan("adjust ! sharpen", {.use_autotune = false}).steps.size(), 1U);
    EXPECT_FALSE(plan("adjust ! sharpen", {.schedule = {.lanes = 4}}).autotuned);
    EXPECT_FALSE(plan("adjust ! sharpen", {}, {"gray8", 64, 50}).autotuned);
    EXPECT_FALSE(plan("adjust ! blur").autotuned);

    const Frame in = random_frame(gray);
    Pipeline pipeline(fresh_context(), "adjust contrast=0.7 ! sharpen");
    pipeline.configure(gray);
    EXPECT_TRUE(same_pixels(run_all(pipeline, {in}).at(0), run("adjust contrast=0.7 ! sharpen", in), {1}));
}

TEST_F(Autotune, KeysOutliveANewStageInsideAHandler) {
    const auto expanded = [](int stages) {
        Registry registry = Registry::built_in();
        struct Composite : CLImageHandler {
            Composite(const HandlerInfo& info, int count) : CLImageHandler(info), stages(count) {}
            Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
                for (int i = 0; i < stages; ++i)
                    picture = graph.apply(Registry::built_in().create("blur"), picture);
                return picture;
            }
            int stages;
        };
        registry.add({.name = "composite",
                      .create = [=](const HandlerInfo& info) { return make_ref<Composite>(info, stages); }});
        return Chain("composite ! sharpen ! sharpen", registry).expand({gray}, {});
    };
    EXPECT_EQ(autotune_key(expanded(1)), autotune_key(expanded(2)));
    for (const int stages : {1, 2})
        for (const char* key : {"sharpen#0.cut-after", "sharpen#1.cut-after"})
            EXPECT_TRUE(expanded(stages).open_choices.contains(key));
}

TEST_F(Autotune, AResultThatCannotBePlannedGivesWayToTheDefault) {
    struct Fussy : CLImageHandler {
        using CLImageHandler::CLImageHandler;
        Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
            if (graph.choose("way", {0, 1}) == 1) throw Error(ErrorCode::Unsupported, "not that way");
            return picture;
        }
    };
    Registry registry;
    registry.add({.name = "fussy", .create = create_handler<Fussy>});
    const auto tuned = fresh_context();
    ProgramStore::of(*tuned).remember(
        autotune_key(Chain("fussy", registry).expand({gray}, {})),
        encode_autotuning("", {}, {.schedule = {.choices = {{"fussy#0.way", 1}}}}));
    const CapturedLog log;
    Pipeline pipeline(tuned, "fussy", {}, registry);
    pipeline.configure(gray);
    EXPECT_FALSE(pipeline.plan().autotuned);
    EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(HasSubstr("autotune again")));
}

TEST_F(Autotune, ResultsSurviveEncoding) {
    const Schedule schedule = decode_autotuning(version_1);
    EXPECT_EQ(to_string(schedule), "windows=tile lanes=2 tile=20x6 group=1 adjust#0.cut-after=1");
    EXPECT_EQ(decode_autotuning(encode_autotuning("a chain", {}, {.schedule = schedule})), schedule);
}

TEST_F(Autotune, AResultThatCannotBeReadCostsOnlyAWarning) {
    for (const auto& [text, cause] : std::map<std::string, std::string>{
             {"{", "parse error"},
             {replaced(version_1, "\"version\": 1", "\"version\": 2"), "version 2"},
             {replaced(version_1, "\"lanes\": 2", "\"lanes\": 3"), "3 lanes"}}) {
        store("adjust", text);
        const CapturedLog log;
        EXPECT_FALSE(plan("adjust").autotuned);
        EXPECT_THAT(log.messages(LogLevel::Warning), ElementsAre(HasSubstr(cause)));
    }
}

}  // namespace
}  // namespace clumen::test

// --start and --frames cut a clip into parts that join to what one run gives.
#include <clumen/base/text.h>
#include <clumen/pipeline/pipeline.h>

#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

class Parts : public Sandbox {
protected:
    Parts() { write_all({"in.y4m"}, noise_frames({"gray8", 32, 16}, 40), {.rate = Rational{25, 1}}); }

    /// Passes if parts that start at frames 0, 1, 14 and 39, each with `more` flags, join to the whole.
    static testing::AssertionResult join_exactly(const std::string& job, const std::string& more = "") {
        return succeeds(formatted(
            "export CLUMEN_PLUGIN_PATH='{0}'; run() {{ clumen run {1} -o - \"$@\"; }}; run >whole && test -s "
            "whole && "
            "(run --frames 1 && run --start 1 --frames 13 {2} && run --start 00:00.56 --frames 25 {2} && "
            "run --start 39 {2}) | cmp - whole",
            stand_in_folder("cli").string(), job, more));
    }

    const std::string remembering = "-i in.y4m -p 'temporal-denoise quality=fast sigma=100'";
};

TEST_F(Parts, AreWarmedUpAndLookAheadWhereAHandlersReachIsBounded) {
    EXPECT_TRUE(join_exactly("-i in.y4m -p 'straddle ! straddle'"));
    EXPECT_FALSE(join_exactly("-i in.y4m -p 'straddle ! straddle'", "--warm-up 3"));
}

TEST_F(Parts, SayWhichHandlerCannotBeExactUnlessWarmedUpFromTheStart) {
    EXPECT_TRUE(join_exactly(remembering, "--warm-up all"));
    EXPECT_FALSE(join_exactly(remembering, "--warm-up 0"));
    const std::string part = "clumen run " + remembering + " -o out.y4m --start ";
    EXPECT_TRUE(succeeds(part + "30"));
    EXPECT_THAT(shell(part + "31").err,
                testing::AllOf(HasSubstr("temporal-denoise remembers"), HasSubstr("--warm-up all")));
    EXPECT_EQ(read_all("out.y4m").size(), 9U);
    EXPECT_TRUE(succeeds(part + "31 --warm-up 5"));
    EXPECT_TRUE(refuses(part + "40 --warm-up 5", 1, {"past the end"}));
}

TEST_F(Parts, WidenEveryInputThatMoves) {
    write_all({"mask.y4m"}, noise_frames({"gray8", 32, 16}, 1));
    EXPECT_TRUE(join_exactly("-i in.y4m -i in.y4m -i mask.y4m -p 'straddle ! blend bands=1'"));
}

TEST(History, IsUnboundedOnlyForTheHandlersThatAdapt) {
    const auto unbounded = [](const std::string& description, const char* pixels) {
        return Pipeline(context(), description).explain({{pixels, 64, 48}}).unbounded;
    };
    EXPECT_THAT(unbounded("isp quality=fast", "rggb10"),
                testing::IsSupersetOf({"white-balance", "exposure"}));
    EXPECT_THAT(
        unbounded("isp black-level.level=64 white-balance.r=2 exposure.digital-gain=2 raw-denoise.gain=4",
                  "rggb10"),
        IsEmpty());
    EXPECT_THAT(unbounded("denoise sigma=5 ! sharpen ! rotate angle=5 ! scale width=32", "nv12"), IsEmpty());
    EXPECT_THAT(unbounded("denoise ! defog ! stabilize", "nv12"),
                ElementsAre("denoise", "defog", "stabilize"));
}

#ifdef HAVE_FFMPEG
TEST_F(Parts, OfAVideoAreExactAndStartAtTimeZero) {
    ASSERT_TRUE(succeeds("clumen run -i in.y4m -o in.mkv --codec ffv1"));
    EXPECT_TRUE(join_exactly("-i in.mkv -p 'straddle ! straddle'"));
    ASSERT_TRUE(
        succeeds("clumen run -i in.mkv -p '' --start 10 --warm-up 4 --frames 3 -o part.mkv --codec ffv1"));
    EXPECT_THAT(milliseconds_of(read_all("part.mkv")), ElementsAre(0, 40, 80));
}

TEST_F(Parts, StartBetweenFramesAtTheSameOneInAnyContainer) {
    ASSERT_TRUE(succeeds("clumen run -i in.y4m -o in.mkv --codec ffv1"));
    io::Clip timed("in.mkv", {}, {.start = std::chrono::milliseconds(410)});
    timed.widen(3, 0);
    EXPECT_NEAR(timed.read().value().metadata.at("source.time")[0], 0.32, 1e-6);
}
#endif

}  // namespace
}  // namespace clumen::test

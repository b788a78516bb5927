// Several inputs: which flags describe which, and which frames go together.
#include "tests/cli/sandbox.h"
#include "tools/job.h"

namespace clumen::test {
namespace {

using Pairs = std::vector<std::pair<int, int>>;

class SeveralFiles : public Sandbox {
protected:
    /// Gray frames of 4x2, each filled with its number.
    static void save_clip(const std::string& path, int count, int rate = 0) {
        std::string bytes = rate ? "YUV4MPEG2 W4 H2 F" + std::to_string(rate) + ":1 Cmono\n" : "";
        for (int n = 0; n < count; ++n)
            bytes += (rate ? "FRAME\n" : "") + std::string(8, static_cast<char>(n));
        save(path, bytes);
    }

    static cli::InputChoice choice(const std::string& path, const io::Selection& selection = {}) {
        return {path, path.ends_with(".raw") ? io::InputOptions{"gray8", 4, 2} : io::InputOptions{},
                selection};
    }

    Pairs paired(const cli::InputChoice& first, const cli::InputChoice& second) {
        cli::Inputs inputs({.inputs = {first, second}});
        Pairs pairs;
        firsts.clear();
        while (const auto frames = inputs.read()) {
            pairs.emplace_back(frames->at(0).data()[0], frames->at(1).data()[0]);
            firsts.push_back(frames->front());
        }
        return pairs;
    }

    std::vector<Frame> firsts;
};

TEST_F(SeveralFiles, FramesArePairedByTime) {
    save_clip("slow.y4m", 3, 10);
    save_clip("fast.y4m", 9, 30);
    EXPECT_EQ(paired(choice("slow.y4m"), choice("fast.y4m")), (Pairs{{0, 0}, {1, 3}, {2, 6}}));
    EXPECT_EQ(paired(choice("fast.y4m"), choice("slow.y4m")),
              (Pairs{{0, 0}, {1, 0}, {2, 1}, {3, 1}, {4, 1}, {5, 2}, {6, 2}, {7, 2}, {8, 2}}));
    EXPECT_EQ(paired(choice("slow.y4m", {.frames = 2}), choice("fast.y4m", {.start = 2, .frames = 2})),
              (Pairs{{0, 2}, {1, 5}}));
    EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(SeveralFiles, UntimedFramesGoOneForOneAndTheShortestIsNamed) {
    save_clip("video.y4m", 5, 10);
    save_clip("dump.raw", 3);
    EXPECT_EQ(paired(choice("video.y4m"), choice("dump.raw")), (Pairs{{0, 0}, {1, 1}, {2, 2}}));
    EXPECT_THAT(warnings(), ElementsAre(testing::AllOf(HasSubstr("'dump.raw' ends before 'video.y4m'"),
                                                       HasSubstr("3 frames"))));
}

TEST_F(SeveralFiles, AShorterInputEndsTheRunUnlessItLoops) {
    save_clip("long.y4m", 5, 25);
    save_clip("short.y4m", 2, 25);
    EXPECT_EQ(paired(choice("long.y4m"), choice("short.y4m")), (Pairs{{0, 0}, {1, 1}}));
    const io::Selection loop{.frames = 4, .loop = true};
    EXPECT_EQ(paired(choice("long.y4m", loop), choice("short.y4m", loop)),
              (Pairs{{0, 0}, {1, 1}, {2, 0}, {3, 1}}));
}

TEST_F(SeveralFiles, AStillStandsBesideAVideoWhichTimesTheOutput) {
    save_clip("video.y4m", 4, 10);
    save_clip("still.raw", 1);
    const io::Selection cut{.start = 1};
    EXPECT_EQ(paired(choice("video.y4m", cut), choice("still.raw", cut)), (Pairs{{1, 0}, {2, 0}, {3, 0}}));
    EXPECT_EQ(paired(choice("still.raw", cut), choice("video.y4m", cut)), (Pairs{{0, 1}, {0, 2}, {0, 3}}));
    EXPECT_THAT(milliseconds_of(firsts), ElementsAre(0, 100, 200));
    EXPECT_EQ(paired(choice("still.raw"), choice("still.raw")), (Pairs{{0, 0}}));
}

TEST_F(SeveralFiles, EachFlagDescribesItsOwnInputAndAFailureNamesThem) {
    save_clip("a.raw", 6);
    save_clip("b.raw", 6);
    save_clip("c.dat", 6);
    save_clip("d.y4m", 2, 25);
    const auto lists = [&](const std::string& flags, const std::vector<std::string>& inputs) {
        return refuses("clumen run " + flags + " -o out.raw", 2, inputs);
    };
    EXPECT_TRUE(lists("-i a.raw -i b.raw -i d.y4m --size 4x4 --format gray8",
                      {"3 inputs", "'a.raw' (4x4 gray8", "'b.raw' (4x4 gray8", "'d.y4m' (4x2 gray8"}));
    EXPECT_TRUE(lists("-i a.raw --size 4x2 --format nv12 -i b.raw --size 8x2 --format rgb",
                      {"'a.raw' (4x2 nv12", "'b.raw' (8x2 rgb"}));
    EXPECT_TRUE(lists("--format gray8 -i a.raw --size 2x2 -i d.y4m -i c.dat --size 8x6",
                      {"'a.raw' (2x2 gray8", "'c.dat' (8x6 gray8"}));
    EXPECT_TRUE(lists("-i a.raw --size 4x2 --format gray8 -i b.raw", {"'b.raw'", "--size"}));
    EXPECT_TRUE(lists("--size 4x2 -i a.raw --size 8x2 -i b.raw --format gray8",
                      {"--size is given twice", "after its own -i"}));
}

}  // namespace
}  // namespace clumen::test

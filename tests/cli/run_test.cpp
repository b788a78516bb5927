// Streams through the real command: order, pipes and selections.
#include <clumen/base/text.h>

#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

class Run : public Sandbox {
protected:
    Run() { write_all({"in.y4m"}, frames, {.rate = Rational{25, 1}}); }

    const std::vector<Frame> frames = noise_frames({"i420", 17, 9}, 40);
};

TEST_F(Run, EveryFrameComesOutInOrder) {
    ASSERT_TRUE(succeeds("clumen run -i in.y4m -o out.y4m"));
    EXPECT_EQ(load("out.y4m"), load("in.y4m"));
    EXPECT_THAT(file_names(), ElementsAre("in.y4m", "out.y4m"));
}

TEST_F(Run, PipesCarryY4mAndHeaderlessFrames) {
    ASSERT_TRUE(succeeds(
        "cat in.y4m | clumen run -i - -o - | "
        "clumen run -i - --size 17x9 --format YUV420P --fps 25 -o - --container y4m | cat > out.y4m"));
    EXPECT_EQ(load("out.y4m"), load("in.y4m"));
}

TEST_F(Run, ANamedPipeIsWrittenInPlace) {
    ASSERT_TRUE(succeeds("mkfifo pipe.y4m; cat pipe.y4m > copy & clumen run -i in.y4m -o pipe.y4m && wait"));
    EXPECT_TRUE(std::filesystem::is_fifo("pipe.y4m"));
    EXPECT_EQ(load("copy"), load("in.y4m"));
}

TEST_F(Run, FlagsSelectFrames) {
    ASSERT_TRUE(succeeds("clumen run -i in.y4m --start 00:01.52 --frames 3 --loop -o out.y4m"));
    EXPECT_TRUE(same_frames(read_all("out.y4m"), {frames[38], frames[39], frames[38]}));
}

TEST_F(Run, ColorFlagsDescribeTheInputAndTheOutput) {
    write_all({"red.yuv"}, {flat_frame({"i420", 2, 2}, {54, 99, 255})});
    ASSERT_TRUE(
        succeeds("clumen run -i red.yuv --size 2x2 --format i420 --yuv-matrix bt709 --range full "
                 "--out-yuv-matrix bt601 --out-range limited -o out.y4m"));
    const Frame red = read_all("out.y4m").at(0);
    EXPECT_LE(ref::difference(red, ref::read_codes(flat_frame({"i420", 2, 2}, {81, 90, 240}))).worst, 1);
    EXPECT_EQ(red.format().color.range, Range::Limited);
}

TEST_F(Run, PrimariesAreConvertedAndKeptInY4m) {
    // BT.2087's matrix takes BT.709's red to 0.6274, 0.0691 and 0.0164 of BT.2020's.
    write_all({"red.raw"}, {flat_frame({"rgb", 2, 2}, {255, 0, 0})});
    const std::string red = "clumen run -i red.raw --size 2x2 --format rgb --transfer linear ";
    ASSERT_TRUE(succeeds(red + "--out-primaries bt2020 -o wide.raw"));
    EXPECT_TRUE(
        same_pixels(read_all("wide.raw", {"rgb", 2, 2}).at(0), flat_frame({"rgb", 2, 2}, {160, 18, 4})));
    ASSERT_TRUE(succeeds(red + "--primaries display-p3 -o p3.y4m"));
    EXPECT_EQ(read_all("p3.y4m").at(0).format().color.primaries, Primaries::DisplayP3);
}

TEST_F(Run, AMosaicStaysOneAndItsNewOrderIsTold) {
    save("in.raw", "abcdefgh");
    const Outcome outcome = shell("clumen run -i in.raw --size 4x2 --format rggb8 -p flip -o -");
    EXPECT_EQ(outcome.out, "dcbahgfe");
    EXPECT_THAT(outcome.err, HasSubstr("4x2 grbg8"));
}

}  // namespace
}  // namespace clumen::test

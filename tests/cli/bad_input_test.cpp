// Bad input gets one line and a failure, and the output that was there stays.
#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

class BadInput : public Sandbox {
protected:
    BadInput() {
        save("out.raw", "an earlier result");
        save("in.raw", std::string(64 * 48 * 3 / 2, 'x'));
    }

    const std::string run = "clumen run -i in.raw --size 64x48 --format i420 ";
    const std::string run_piped = "cat in.raw | clumen run -i - --size 64x48 --format i420 ";
    /// Hides every OpenCL platform from the loader.
    const std::string no_platform = "unset OCL_ICD_FILENAMES; export OCL_ICD_VENDORS=$PWD; ";
};

TEST_F(BadInput, APipelineIsCheckedBeforeAnyFileOrDevice) {
    const std::string start = no_platform + "clumen run -i absent.raw -o out.raw -p ";
    EXPECT_TRUE(refuses(start + "sharpne", 2, {"'sharpne'", "'sharpen'"}));
    EXPECT_TRUE(refuses(start + "'sharpen amout=1'", 2, {"'amout'", "'amount'"}));
    EXPECT_TRUE(refuses(start + "'blur sigma=-3'", 2, {"sigma", "-3"}));
}

TEST_F(BadInput, ACropOutsideThePicture) {
    EXPECT_TRUE(refuses(run + "-p 'crop x=60 width=10' -o out.raw", 2, {"crop", "64"}));
}

TEST_F(BadInput, NoWholeFrame) {
    save("packed.raw", std::string(80 * 48, 'x'));
    const std::vector<std::string> words{"3840 bytes", "takes 6144", "--format rggb10p"};
    EXPECT_TRUE(refuses("clumen run -i packed.raw --size 64x48 --format rggb10 -o out.raw", 1, words));
    EXPECT_TRUE(
        refuses("cat packed.raw | clumen run -i - --size 64x48 --format rggb10 -p '' -o out.raw", 1, words));
}

TEST_F(BadInput, OnePaddedOrUnpackedFrameIsNotACutOffCapture) {
    const std::string command = "clumen run -i in.raw --size 1296x4 --format rggb10p -o out.raw";
    save("in.raw", std::string(1632 * 4, 'x'));
    EXPECT_TRUE(refuses(command, 1, {"6528 bytes", "takes 6480", "--stride 1632"}));
    save("in.raw", std::string(2592 * 4, 'x'));
    EXPECT_TRUE(refuses(command, 1, {"10368 bytes", "takes 6480", "fits --format rggb10"}));
}

TEST_F(BadInput, ACutOffCaptureGivesItsWholeFrames) {
    const std::string frame = load("in.raw");
    save("in.raw", frame + frame + frame.substr(0, 101));
    for (const std::string& script : {run, run_piped}) {
        const Outcome outcome = shell(script + "-o -");
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(outcome.out, frame + frame);
        EXPECT_THAT(
            outcome.err,
            testing::MatchesRegex("clumen: warning: [^\n]*cut off[^\n]*2 whole frames[^\n]* 101 [^\n]*\n"));
    }
}

TEST_F(BadInput, InputsThatCannotBeRead) {
    save("empty.y4m", "");
    EXPECT_TRUE(refuses("clumen run -i absent.y4m -o out.raw", 1, {"'absent.y4m'", "No such file"}));
    EXPECT_TRUE(refuses("clumen run -i f%04d.png -o out.raw", 1, {"'f0001.png'"}));
    EXPECT_TRUE(refuses("clumen run -i empty.y4m -o out.raw", 1, {"empty"}));
    EXPECT_TRUE(refuses("clumen run -i . -o out.raw", 1, {"directory"}));
    EXPECT_TRUE(refuses("clumen run -i in.raw -o out.raw", 2, {"--size WxH and --format"}));
    EXPECT_TRUE(refuses(run_piped + "--loop -o out.raw", 2, {"--loop"}));
    EXPECT_TRUE(refuses(run + "--start 1 -o out.raw", 1, {"past the end"}));
}

TEST_F(BadInput, DamageInMidStream) {
    write_all({"in.y4m"}, noise_frames({"i420", 16, 16}, 20));
    save("in.y4m", load("in.y4m") + "rubbish");
    EXPECT_TRUE(refuses("clumen run -i in.y4m -o out.raw", 1, {"no FRAME line"}));
}

TEST_F(BadInput, AnOutputThatIsTheInput) {
    std::filesystem::create_symlink("in.raw", "soft.raw");
    std::filesystem::create_hard_link("in.raw", "hard.raw");
    for (const char* output : {"in.raw", "./in.raw", "soft.raw", "hard.raw", "- >> in.raw"})
        EXPECT_TRUE(refuses(run + "-o " + output, 2, {"also the input"}));
    EXPECT_TRUE(
        refuses("clumen run -i - --size 64x48 --format i420 -o in.raw < in.raw", 2, {"also the input"}));
}

TEST_F(BadInput, OutputsThatCannotBeWritten) {
    EXPECT_TRUE(refuses(run + "-o out.raw --no-clobber", 1, {"'out.raw' exists"}));
    EXPECT_TRUE(refuses(run + "-o absent/out.raw", 1, {"'absent/out.raw'", "No such file"}));
    EXPECT_TRUE(refuses(run + "-o . --container raw", 1, {"directory"}));
    EXPECT_TRUE(refuses(run + "-o /dev/full", 1, {"No space left"}));
    EXPECT_TRUE(refuses("clumen handlers > /dev/full", 1, {"No space left"}));
}

TEST_F(BadInput, NoPlatformOrNoSuchDevice) {
    EXPECT_TRUE(refuses(no_platform + run + "-o out.raw", 1, {"OpenCL", "pocl-opencl-icd"}));
    EXPECT_TRUE(refuses(no_platform + "clumen devices", 1, {"pocl-opencl-icd"}));
    EXPECT_TRUE(refuses(run + "--device nonesuch -o out.raw", 1, {"'nonesuch'"}));
}

#ifndef HAVE_FFMPEG
TEST_F(BadInput, TheMissingFfmpegAdapterIsNamed) {
    save("in.png", "a picture");
    EXPECT_TRUE(refuses("clumen run -i in.png -o out.raw", 1, {"without FFmpeg"}));
    EXPECT_TRUE(refuses(run + "-o out.png", 1, {"without FFmpeg"}));
}
#endif

#ifndef HAVE_LIBRAW
TEST_F(BadInput, TheMissingLibrawAdapterIsNamed) {
    save("in.dng", "a picture");
    EXPECT_TRUE(refuses("clumen run -i in.dng -o out.raw", 1, {"without LibRaw"}));
}
#endif

}  // namespace
}  // namespace clumen::test

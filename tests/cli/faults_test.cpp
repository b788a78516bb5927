// The command, when the driver, the disk, a pipe or the user stops it.
#include <csignal>
#include <sstream>

#include <clumen/base/text.h>

#include "config.h"
#include "tests/cli/sandbox.h"
#include "tests/layer/strikes.h"

namespace clumen::test {
namespace {

class CommandFaults : public Sandbox {
protected:
    CommandFaults() { write_all({"in.y4m"}, noise_frames({"i420", 64, 48}, 40), {.rate = Rational{25, 1}}); }

    /// Sends the command all of in.y4m but never ends its input, then signals it once `ready` holds.
    static Outcome signalled(const std::string& signal, const std::string& output, const std::string& ready) {
        return shell(
            formatted("mkfifo pipe; exec 3<>pipe; (cat in.y4m >&3; while kill -0 $$ && ! {}; do sleep 0.05; "
                      "done; kill -{} $$) 2>&- & exec env --default-signal clumen run -i pipe -o {}",
                      ready, signal, output));
    }

    /// Holds once the command has a file open that is as long as in.y4m.
    const std::string all_written = "stat -Lc %s /proc/$$/fd/* | grep -qx $(stat -c %s in.y4m)";
};

TEST_F(CommandFaults, EachOpenClCallThatFailsIsOneErrorAndLeavesTheOldOutput) {
    const TemporaryFolder scratch;
    const std::string report = scratch.path() / "report";
    const auto run = [&](const std::string& failure) {
        save("out.y4m", "old");
        return shell(
            formatted("OPENCL_LAYERS='{}/test-layer.so' CLUMEN_TEST_REPORT='{}' CLUMEN_TEST_FAILURE='{}' "
                      "timeout 120 clumen run -i in.y4m --frames 3 -o out.y4m",
                      stand_in_folder("layer").string(), report, failure));
    };
    const auto calls = [&] {
        EXPECT_THAT(load(report), testing::Not(HasSubstr("leaked")));
        std::map<std::string, int> counts;
        std::istringstream lines(load(report));
        for (std::string function; lines >> function;) lines >> counts[function];
        return counts;
    };
    ASSERT_EQ(run("").status, 0);
    if (load(report).empty())
        GTEST_SKIP() << "this OpenCL loader has no layers; ocl-icd has them from version 2.3";
    const std::string whole = load("out.y4m");
    for (const Strike& strike : strikes_for(calls(), Sweep::Ends)) {
        if (strike.leaks()) continue;
        SCOPED_TRACE(strike.text());
        const Outcome outcome = run(strike.text());
        EXPECT_TRUE(is_fair(strike, calls()[strike.function], outcome.err));
        EXPECT_EQ(outcome.status, outcome.err.empty() ? 0 : 1);
        EXPECT_EQ(load("out.y4m"), outcome.err.empty() ? whole : "old");
        EXPECT_THAT(file_names(), ElementsAre("in.y4m", "out.y4m"));
    }
}

TEST_F(CommandFaults, AClosedPipeIsAnError) {
    const Outcome outcome = shell("(clumen run -i in.y4m --loop -o -; echo $? > status) | head -c 10");
    EXPECT_EQ(outcome.err, "clumen: error: cannot write standard output: Broken pipe\n");
    EXPECT_EQ(load("status"), "1\n");
}

TEST_F(CommandFaults, AFullDiskEndsAWaitForInput) {
    const Outcome outcome =
        shell("mkfifo pipe; exec 3<>pipe; head -c 10000 in.y4m >&3; clumen run -i pipe -o /dev/full");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_EQ(outcome.err, "clumen: error: cannot write '/dev/full': No space left on device\n");
}

TEST_F(CommandFaults, AFileThatCannotGrowLeavesTheOldOne) {
    save("out.y4m", "old");
    // Large enough for the files that a driver's compiler writes.
    EXPECT_TRUE(
        refuses("ulimit -f 16384; clumen run -i in.y4m --loop -o out.y4m", 1, {"'out.y4m'", "too large"}));
}

TEST_F(CommandFaults, AnInputThatShrinksToAWholeFrameIsAnError) {
    io::Clip clip("in.y4m", {}, {});
    std::filesystem::resize_file("in.y4m", load("in.y4m").find("FRAME") + 2 * (6 + 64 * 48 * 3 / 2));
    EXPECT_TRUE(clip.read() && clip.read());
    EXPECT_TRUE(fails([&] { clip.read(); }, {"'in.y4m' shrank"}, ErrorCode::Io));
}

TEST_F(CommandFaults, CtrlCFinishesTheOutput) {
    const Outcome outcome = signalled("INT", "out.y4m", all_written);
    EXPECT_EQ(outcome.status, 128 + SIGINT);
    EXPECT_THAT(outcome.err, HasSubstr("ends after 40 frames"));
    EXPECT_EQ(load("out.y4m"), load("in.y4m"));
    EXPECT_THAT(file_names(), ElementsAre("in.y4m", "out.y4m", "pipe"));
}

TEST_F(CommandFaults, TerminationLeavesTheOldOutput) {
    save("out.y4m", "old");
    EXPECT_EQ(signalled("TERM", "out.y4m", all_written).status, 128 + SIGTERM);
    EXPECT_EQ(load("out.y4m"), "old");
    EXPECT_THAT(file_names(), ElementsAre("in.y4m", "out.y4m", "pipe"));
}

TEST_F(CommandFaults, AKilledRunLeavesTheOldOutputAndTheCacheWhole) {
    const ScopedVariable cache("CLUMEN_CACHE_DIR", "cache");
    save("out.y4m", "old");
    EXPECT_EQ(signalled("KILL", "out.y4m", all_written).status, 128 + SIGKILL);
    EXPECT_EQ(load("out.y4m"), "old");
    const Outcome next = shell("CLUMEN_LOG=debug clumen run -i in.y4m -o out.y4m");
    EXPECT_THAT(next.err, testing::AllOf(HasSubstr("from the cache"), testing::Not(HasSubstr("compiled"))));
    EXPECT_EQ(load("out.y4m"), load("in.y4m"));
}

#ifdef HAVE_FFMPEG
TEST_F(CommandFaults, CtrlCFinishesAPlayableVideo) {
    // The input is larger than a pipe holds, so the command has taken frames by the time that it is all sent.
    const Outcome outcome = signalled("INT", "out.mp4", "true");
    EXPECT_EQ(outcome.status, 128 + SIGINT);
    const size_t frames = read_all("out.mp4").size();
    EXPECT_GT(frames, 10U);
    EXPECT_THAT(outcome.err, HasSubstr(formatted("ends after {} frames", frames)));
    EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(CommandFaults, AFullDiskIsAnErrorInEveryContainer) {
    for (const char* type : {"mp4", "mkv", "png", "jpg"})
        EXPECT_TRUE(
            refuses(formatted("clumen run -i in.y4m --frames 1 --out-format {} --container {} -o /dev/full",
                              type == std::string("png") ? "rgb" : "i420", type),
                    1, {"'/dev/full'", "No space left"}));
}

TEST_F(CommandFaults, AVideoThatShrinksIsAnError) {
    write_all({.path = "in.mkv", .codec = "ffv1"}, noise_frames({"i420", 256, 256}, 100));
    io::Clip clip("in.mkv", {}, {});
    std::filesystem::resize_file("in.mkv", std::filesystem::file_size("in.mkv") * 3 / 4);
    const auto read_on = [&] {
        while (clip.read()) {
        }
    };
    EXPECT_TRUE(fails(read_on, {"'in.mkv' shrank"}, ErrorCode::Io));
}
#endif

}  // namespace
}  // namespace clumen::test

// What users type, and what the subcommands print.
#include <clumen/cl/cache_entries.h>

#include "tests/cli/sandbox.h"
#include "tools/progress.h"
#include "tools/values.h"

namespace clumen::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ContainsRegex;
using testing::Not;
using Usage = Sandbox;

TEST(Values, RatesAndStarts) {
    EXPECT_EQ(cli::parse_rate("25"), (Rational{25, 1}));
    EXPECT_EQ(cli::parse_rate("50/4"), (Rational{25, 2}));
    EXPECT_EQ(cli::parse_rate("12.5"), (Rational{25, 2}));
    EXPECT_EQ(cli::parse_rate("23.98"), (Rational{24000, 1001}));
    EXPECT_EQ(std::get<int64_t>(cli::parse_start("90")), 90);
    EXPECT_EQ(std::get<io::Time>(cli::parse_start("01:30.5")), 90500ms);
    EXPECT_EQ(std::get<io::Time>(cli::parse_start("2:00:01")), 7201s);
    for (const char* text : {"0", "1/0", "-5", "1/2/3", "fast", ""})
        EXPECT_TRUE(fails([&] { cli::parse_rate(text); }, {"30000/1001"})) << text;
    for (const char* text : {"1.5", "-1", "1:60", ":5", "1:2:3:4", ""})
        EXPECT_TRUE(fails([&] { cli::parse_start(text); }, {"01:30.5"})) << text;
}

TEST(ProgressLine, ShowsRateAndTimeLeftWithinTheWidth) {
    EXPECT_EQ(cli::progress_line(100, 400, 50, 76),
              "[#####---------------]  25%  100/400 frames  2.0 frames/s  2:30 left");
    EXPECT_EQ(cli::progress_line(100, std::nullopt, 4000, 76), "100 frames  0.0 frames/s  1:06:40");
    EXPECT_EQ(cli::progress_line(100, 400, 50, 20).size(), 19);
}

TEST_F(Usage, HelpAndVersionGoToStandardOutput) {
    EXPECT_THAT(shell("clumen --help").out, HasSubstr("handlers"));
    EXPECT_THAT(shell("clumen run --help").out, HasSubstr("--out-yuv-matrix"));
    EXPECT_THAT(shell("clumen --version").out, ContainsRegex("^clumen [0-9]"));
    EXPECT_TRUE(succeeds("clumen bench --help"));
}

TEST_F(Usage, WrongFlagsAreNamed) {
    EXPECT_TRUE(refuses("clumen", 2, {"--help"}));
    EXPECT_TRUE(refuses("clumen rnu", 2, {"'run'"}));
    EXPECT_TRUE(refuses("clumen run -i sim:", 2, {"-o"}));
    EXPECT_TRUE(refuses("clumen plan", 2, {"-i"}));
    EXPECT_TRUE(refuses("clumen cache claer", 2, {"'clear'"}));
    const std::string run = "clumen run -i sim: -o a.raw ";
    EXPECT_TRUE(refuses(run + "--fromat rggb8", 2, {"'--format'"}));
    EXPECT_TRUE(refuses(run + "-p blur sigma=2", 2, {"'sigma=2'", "quotes"}));
    EXPECT_TRUE(refuses(run + "-o b.raw", 2, {"--output"}));
    EXPECT_TRUE(refuses(run + "--size 1920", 2, {"--size", "1920x1080"}));
    EXPECT_TRUE(refuses(run + "--size 1x99999", 2, {"--size", "16384"}));
    EXPECT_TRUE(refuses(run + "--format rgbb10", 2, {"--format", "'rggb10'"}));
    EXPECT_TRUE(refuses(run + "--format nv12", 2, {"Bayer"}));
    EXPECT_TRUE(refuses(run + "--stride 100", 2, {"100", "3840"}));
    EXPECT_TRUE(refuses(run + "--out-format rggb10p", 2, {"input only"}));
    EXPECT_TRUE(refuses(run + "--frames 0", 2, {"--frames"}));
    EXPECT_TRUE(refuses(run + "--lanes 3", 2, {"--lanes"}));
    EXPECT_TRUE(refuses(run + "--windows tiles", 2, {"'tile'"}));
    EXPECT_TRUE(refuses(run + "--out-range ful", 2, {"'full'"}));
    EXPECT_TRUE(refuses(run + "--codec h264", 2, {"no codec"}));
}

TEST_F(Usage, HandlersComeFromTheRegistry) {
    const std::string list = shell("clumen handlers").out;
    const Registry registry = Registry::standard();
    for (const HandlerInfo& handler : registry.handlers()) {
        EXPECT_THAT(list, HasSubstr(handler.summary));
        const std::string page = shell("clumen handlers " + handler.name).out;
        for (const Parameter& parameter : handler.parameters)
            EXPECT_THAT(page, AllOf(HasSubstr(parameter.name + "="), HasSubstr(parameter.help),
                                    HasSubstr(parameter.accepts())));
    }
    EXPECT_TRUE(refuses("clumen handlers blurr", 2, {"'blur'"}));
}

TEST_F(Usage, DevicesMarksTheDefault) {
    EXPECT_THAT(shell("clumen devices | grep '(default)'").out, HasSubstr(CLDevice::select()->info().name));
    const Outcome unmatched = shell("CLUMEN_DEVICE=nonesuch clumen devices");
    EXPECT_THAT(unmatched.out, AllOf(HasSubstr("0: "), Not(HasSubstr("(default)"))));
    EXPECT_THAT(unmatched.err, HasSubstr("nonesuch"));
}

TEST_F(Usage, CacheShowsAndClears) {
    store_entry(ProgramCache("store"), std::string(32, 'a'), std::vector<uint8_t>(2048));
    EXPECT_EQ(shell("CLUMEN_CACHE_DIR=store clumen cache").out, "store: 1 program, 2.0 KiB\n");
    EXPECT_EQ(shell("CLUMEN_CACHE_DIR=store clumen cache clear").out, "store: removed 1 program, 2.0 KiB\n");
    EXPECT_TRUE(std::filesystem::is_empty("store"));
}

TEST_F(Usage, PlanForeseesTheFormatThatAFileWouldGet) {
    EXPECT_THAT(shell("clumen plan -i sim:").out, HasSubstr("pack rgb"));
    EXPECT_THAT(shell("clumen plan -i sim: --container y4m").out, HasSubstr("pack i420"));
}

TEST_F(Usage, PlanShowsTheKernelsAndFollowsTheSchedule) {
    const std::string plan = "clumen plan -i sim: --out-format nv12 ";
    EXPECT_THAT(shell(plan).out, AllOf(HasSubstr("1920x1080 nv12 (bt709, limited)"), HasSubstr("demosaic"),
                                       HasSubstr("statistics"), testing::EndsWith(" kernels\n"),
                                       Not(HasSubstr("get_group_id"))));
    EXPECT_THAT(shell(plan + "--source").out, HasSubstr("get_group_id"));
    EXPECT_THAT(shell(plan + "-p 'demosaic ! gamma'").out, testing::EndsWith("\n1 kernel\n"));
    EXPECT_THAT(shell(plan + "-p 'demosaic ! gamma' --no-fuse").out, testing::EndsWith(" kernels\n"));
    EXPECT_TRUE(succeeds(plan + "--no-autotune"));
    EXPECT_NE(shell(plan + "--lanes 1").out, shell(plan + "--lanes 2").out);
    EXPECT_NE(shell(plan + "--windows tile").out, shell(plan + "--windows pass").out);
}

TEST_F(Usage, BenchReportsTheFramesAskedFor) {
    const Outcome outcome = shell("clumen bench -i sim: --size 64x36 --frames 21 --json --profile");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out,
                AllOf(ContainsRegex("^\\{.*\"median_ms\": [0-9].*\\}\n$"), HasSubstr("\"frames\": 21,"),
                      HasSubstr("\"output\": \"64x36 rgb\""), HasSubstr("\"kernel\": true")));
    EXPECT_THAT(shell("clumen bench -i sim: --size 64x36 --frames 1").out, HasSubstr("over 1 frame;"));
}

TEST_F(Usage, ProfileGoesToStandardError) {
    const Outcome outcome = shell("clumen run -i sim: --size 64x36 --frames 3 --profile -o -");
    EXPECT_EQ(outcome.out.size(), 3 * 64 * 36 * 3);
    EXPECT_THAT(outcome.err, ContainsRegex("ms/frame.* 3  kernel "));
}

}  // namespace
}  // namespace clumen::test

// Compiling ahead, racing on the cache, and traces.
#include <nlohmann/json.hpp>

#include <clumen/base/text.h>

#include "tests/cli/sandbox.h"
#include "tests/runtime/adder.h"

namespace clumen::test {
namespace {

class Compile : public Sandbox {
protected:
    Compile() { save("in.raw", std::string(2 * 16 * 8, 'a')); }

    /// Whether PoCL, told to keep its temporary files in `folder`, generated any code.
    static bool driver_compiled(const std::string& folder) {
        return !shell(formatted("find {} -name parallel.bc", folder)).out.empty();
    }

    static constexpr const char* job = "--size 16x8 --format gray8 -p 'adjust brightness=0.2'";
    static inline const std::string brightened = std::string(2 * 16 * 8, static_cast<char>('a' + 51));
};

TEST_F(Compile, WritesABinaryOfSeveralFiles) {
    std::filesystem::create_directory("lib");
    save("lib/times.h", "#define TIMES (BASE + ONE)");
    save("first.cl", "#include <times.h>");
    save("second.cl", adder_source);
    const Outcome outcome = shell("clumen compile -I lib -DBASE=4 -D ONE first.cl second.cl -o add.bin");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("add(global int* values, int count, int amount)"));
    EXPECT_EQ(run_adder(*context(), context()->load_program("add.bin")), 50);
    EXPECT_TRUE(refuses("clumen compile -I lib first.cl -o lib/times.h", 2, {"times.h", "also the input"}));
}

TEST_F(Compile, AnExportIsNotReplacedByATrace) {
    save("camera.bin", "an export");
    EXPECT_TRUE(refuses("clumen run -i sim: -o out.raw --programs camera.bin --trace camera.bin", 2,
                        {"camera.bin", "also the input"}));
}

TEST_F(Compile, NoOutputReplacesAFileThatTheJobReads) {
    const std::string stage =
        "// clumen: point pixels=luma\n#include \"k.h\"\nfloat f(float in, Pixel at) { return in * K; }";
    save("v.cl", stage);
    save("k.h", "#define K 2");
    save("camera.bin", "an export");
    const std::string flags = "-i in.raw --size 16x8 --format gray8 -p 'kernel file=v.cl'";
    for (const char* file : {"./v.cl", "k.h"})
        for (const char* command :
             {"compile -o", "run --container raw -o", "run -o out --trace", "bench --trace"})
            EXPECT_TRUE(
                refuses(formatted("clumen {} {} {}", command, file, flags), 2, {file, "also the input"}))
                << command;
    EXPECT_TRUE(refuses(formatted("clumen run {} --programs camera.bin -o camera.bin", flags), 2,
                        {"also the input"}));
    EXPECT_TRUE(refuses(formatted("clumen run {} -o out --trace ./out", flags), 2, {"both"}));
    EXPECT_EQ(load("v.cl"), stage);
}

TEST_F(Compile, ChecksAStageAsAPipelineWould) {
    save("it's.cl",
         "// clumen: point pixels=bayer\nINLINE floatv f(floatv in, Here at, int red) { return in; }");
    save("bad.cl", "// clumen: point\nfloat3 f(float3 in, Pixel at) { return nothing; }");
    const Outcome good = shell("clumen compile it*.cl");
    EXPECT_EQ(good.status, 0) << good.err;
    EXPECT_THAT(good.out, HasSubstr("the stage compiles"));
    const Outcome bad = shell("clumen compile bad.cl");
    EXPECT_EQ(bad.status, 1);
    EXPECT_THAT(bad.err, HasSubstr("bad.cl:2:40"));
    EXPECT_TRUE(refuses("clumen compile bad.cl -o out", 2, {"is a stage", "-p 'kernel file=bad.cl'"}));
    EXPECT_TRUE(refuses("clumen compile bad.cl -DX", 2, {"is a stage", "-D"}));
}

TEST_F(Compile, AnExportServesTheSameStageInAnotherFolder) {
    for (const std::string folder : {"made", "deployed"}) {
        std::filesystem::create_directory(folder);
        save(
            folder + "/v.cl",
            "// clumen: point pixels=luma\n#include \"k.h\"\nfloat f(float in, Pixel at) { return in + K; }");
        save(folder + "/k.h", "#define K 0.2f");
    }
    const std::string flags = "-i in.raw --size 16x8 --format gray8";
    ASSERT_TRUE(succeeds(formatted("clumen compile {} -p 'kernel file=made/v.cl' -o camera.bin", flags)));
    const std::string run = formatted(
        "CLUMEN_CACHE_DIR= clumen run {} -p \"kernel file=$PWD/deployed/v.cl\" --programs camera.bin -o out",
        flags);
    EXPECT_TRUE(succeeds(run));
    EXPECT_EQ(load("out"), brightened);
    save("deployed/k.h", "#define K 0");
    EXPECT_THAT(shell(run).err, HasSubstr("the imported programs lack"));
    EXPECT_EQ(load("out"), load("in.raw"));
}

TEST_F(Compile, GivesPositionsAndKeepsTheOldBinary) {
    save("bad.cl", "\nkernel void f(global int* out) { *out = nothing; }");
    save("old.bin", "old");
    const Outcome outcome = shell("clumen compile bad.cl -o old.bin");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("bad.cl:2:41"));
    EXPECT_EQ(load("old.bin"), "old");
}

TEST_F(Compile, RefusesWrongUsage) {
    save("a.cl", adder_source);
    save("empty.cl", "");
    EXPECT_TRUE(refuses("clumen compile empty.cl -o out", 1, {"no kernel in empty.cl"}));
    EXPECT_TRUE(refuses("clumen plan -i sim: -p mine", 2, {"unknown handler", "CLUMEN_PLUGIN_PATH"}));
    EXPECT_TRUE(refuses("clumen compile -o out", 2, {"source files", "--size"}));
    EXPECT_TRUE(refuses("clumen compile a.cl -p isp", 2, {"not both"}));
    EXPECT_TRUE(refuses("clumen compile -i sim: -DX", 2, {"-D"}));
    EXPECT_TRUE(refuses("clumen compile a.cl --std 4", 2, {"--std", "1.2"}));
    EXPECT_TRUE(refuses("clumen compile none.cl -o out", 1, {"none.cl"}));
    EXPECT_TRUE(refuses(formatted("clumen run -i in.raw {} -o out --programs a.cl", job), 1,
                        {"a.cl", "not a clumen"}));
    EXPECT_TRUE(
        refuses(formatted("clumen run -i in.raw {} -o out --trace in.raw", job), 2, {"also the input"}));
    EXPECT_TRUE(refuses(formatted("clumen run -i in.raw {} -o out --trace out", job), 2, {"both"}));
}

TEST_F(Compile, AnExportStartsWithNoCompileByClumenOrTheDriver) {
    const std::string keep = "POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES=1";
    // The second export is of programs that came from the cache.
    for (int round = 0; round < 2; ++round)
        ASSERT_TRUE(succeeds(formatted(
            "CLUMEN_CACHE_DIR=made POCL_CACHE_DIR=$PWD/made{0} clumen compile {1} -o {0}.bin", round, job)));
    for (int round = 0; round < 2; ++round) {
        EXPECT_TRUE(succeeds(
            formatted("CLUMEN_CACHE_DIR=camera POCL_CACHE_DIR=$PWD/camera{0} {1} clumen run -i in.raw {2} "
                      "--programs {0}.bin -o out.raw",
                      round, keep, job)));
        EXPECT_EQ(load("out.raw"), brightened);
        EXPECT_FALSE(std::filesystem::exists("camera"));
        EXPECT_FALSE(driver_compiled(formatted("camera{}", round)));
    }
    if (context()->device()->info().platform != "Portable Computing Language") return;
    // The cache's binary, read before the first launch, does leave PoCL something to compile.
    ASSERT_TRUE(succeeds(
        formatted("CLUMEN_CACHE_DIR=made POCL_CACHE_DIR=$PWD/control {} clumen run -i in.raw {} -o out.raw",
                  keep, job)));
    EXPECT_TRUE(driver_compiled("control"));
}

TEST_F(Compile, EightColdProcessesAtOnceAllSucceed) {
    const std::string run =
        formatted("CLUMEN_CACHE_DIR=cache POCL_CACHE_DIR=$PWD/driver clumen run -i in.raw {}", job);
    EXPECT_TRUE(succeeds(
        formatted("for n in 1 2 3 4 5 6 7 8; do ({} -o $n.raw || echo $n failed >&2) & done; wait", run)));
    for (int n = 1; n <= 8; ++n) EXPECT_EQ(load(formatted("{}.raw", n)), brightened);
    EXPECT_EQ(shell("ls -A cache | wc -l").out, "1\n");
    const std::string next = shell(formatted("CLUMEN_LOG=debug {} -o out.raw", run)).err;
    EXPECT_THAT(next, testing::AllOf(HasSubstr("came from the cache"), testing::Not(HasSubstr("compiled"))));
}

TEST_F(Compile, RunAndBenchWriteTraces) {
    for (const char* command : {"run -o out.raw --debug-launches", "bench --frames 2"}) {
        ASSERT_TRUE(
            succeeds(formatted("rm -f trace.json; clumen {} -i in.raw {} --trace trace.json", command, job)));
        std::vector<std::string> seen;
        const auto trace = nlohmann::json::parse(load("trace.json"));
        for (const auto& event : trace.at("traceEvents")) {
            const auto details = event.value("args", nlohmann::json::object());
            seen.insert(seen.end(), {event.at("name").get<std::string>(), details.value("label", ""),
                                     details.value("name", "")});
            EXPECT_TRUE(event.at("ph") == "M" || (event.at("ts") >= 0 && event.at("dur") >= 0)) << event;
        }
        EXPECT_THAT(seen, testing::IsSupersetOf({"host", "kernels", "upload", "frame 1", "download"}));
    }
}

TEST_F(Compile, DebugModeNamesAKernelThatCrashes) {
    if (context()->device()->info().type != DeviceType::Cpu) GTEST_SKIP() << "only a CPU crashes the process";
    save("wild.cl",
         "// clumen: pass pixels=rgb\n"
         "kernel void wild(global const float* r, global const float* g, global const float* b,\n"
         "                 global float* x, global float* y, global float* z, int w, int h, int pitch) {\n"
         "    x[(long)w << 50] = 1;\n}");
    const Outcome outcome = shell(
        "ulimit -c 0; clumen run -i in.raw --size 8x8 --format rgba --frames 1 "
        "-p 'kernel file=wild.cl' -o out.raw --debug-launches");
    EXPECT_GT(outcome.status, 128);
    EXPECT_THAT(outcome.err, HasSubstr("kernel 'wild' (frame 0)"));
    EXPECT_THAT(file_names(), ElementsAre("in.raw", "wild.cl"));
}

}  // namespace
}  // namespace clumen::test

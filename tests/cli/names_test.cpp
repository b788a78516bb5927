// A name is only ever a name: never kernel source, a compiler's option, an address or code to load.
#include <dlfcn.h>

#include <clumen/base/files.h>
#include <clumen/base/text.h>
#include <clumen/pipeline/pipeline.h>

#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using Names = Sandbox;

const std::vector<std::string> odd_names{
    "with space", "it's", "\"quoted\"", "100%", "%s%n",  "a:b",     "a!b",         "a=b,c",
    "-w",         "é中",  "back\\",     "a??",  "* x *", "$(true)", "tcp:nowhere", "\n#error injected\n"};

/// As a value in a pipeline string.
std::string as_value(const std::string& text) {
    std::string value;
    for (const char c : text) value += formatted("\\{}", c);
    return value;
}

TEST_F(Names, OfInputsOutputsAndTablesMayHoldAnything) {
    std::string extension = ".y4m";
#ifdef HAVE_FFMPEG
    extension = ".png";
#endif
    for (const std::string& name : odd_names) {
        std::filesystem::create_directories(name);
        const std::string result = formatted("{0}/{0}{1}", name, extension);
        write_all({name + extension}, {flat_frame({"gray8", 4, 2}, {200})});
        save(name + ".cube", "LUT_1D_SIZE 2\n0 0 0\n0.5 0.5 0.5\n");
        const ScopedVariable in("IN", name + extension);
        const ScopedVariable out("OUT", result);
        const ScopedVariable chain("CHAIN", "lut3d file=" + as_value(name + ".cube"));
        ASSERT_TRUE(succeeds(R"(clumen run --input="$IN" -p "$CHAIN" --out-format gray8 --output="$OUT")"))
            << name;
        EXPECT_EQ(*read_all(result).at(0).data(), 100) << name;
    }
}

TEST_F(Names, OfKernelFilesNeverBecomeSource) {
    for (const std::string& name : odd_names) {
        // A file that includes itself has its name put in an #error, here in a branch that is skipped.
        std::filesystem::remove("again.h");
        std::filesystem::create_symlink(name, "again.h");
        save(name, "#if 0\n#include \"again.h\"\n#endif\nkernel void one(global int* out) { *out = 1; }\n");
        EXPECT_EQ(context()->load_program(name)->kernels().size(), 1U) << name;
    }
    const std::string stage = "\"*\n#error injected ??\\.cl";
    save(stage, "// clumen: point pixels=luma\nfloat halved(float in, Pixel at) { return in / 2; }\n");
    Pipeline pipeline(context(), "kernel file=" + as_value(stage));
    pipeline.configure({"gray8", 4, 2});
    pipeline.push(flat_frame({"gray8", 4, 2}, {200}));
    EXPECT_EQ(*pipeline.drain().at(0).data(), 100);
}

TEST_F(Names, NoParameterButAKernelsFileReachesGeneratedSource) {
    const std::string marker = "marker7431";
    replace_file(marker + ".cube", "TITLE \"" + marker + "\"\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    replace_file(
        marker + ".json",
        formatted(R"({{"format": "clumen-rig", "version": 1, "comment": "{0}", "cameras": [{{"name": "{0}",
                            "size": [64, 48], "lens": {{"model": "equidistant", "fov": 180}}}}]}})",
                  marker));
    const Pipeline pipeline(
        context(),
        formatted("overlay labels={0} name={0} ! lut3d file={0}.cube ! dewarp rig={0}.json camera={0}",
                  marker));
    const PlanSummary plan = pipeline.explain({{"nv12", 64, 48}});
    ASSERT_FALSE(plan.steps.back().source.empty());
    for (const PlanSummary::Step& step : plan.steps)
        EXPECT_THAT(step.source, testing::Not(HasSubstr(marker)));
}

TEST_F(Names, ADataFileIsNeverLoadedAsCode) {
    const std::string library = stand_in_folder("cli") / "time-shift.so";
    for (const char* description : {"isp tuning=", "lut3d file=", "dewarp rig=", "remap map=",
                                    "stabilize gyro=", "kernel file=", "stitch rig=", "surround rig="}) {
        const auto plan = [&] { Pipeline(context(), description + library).explain({{"rggb8", 64, 32}}); };
        EXPECT_TRUE(fails(plan, {"time-shift.so", "not text"}, ErrorCode::BadData)) << description;
    }
    EXPECT_THROW(read_all(library), Error);
    EXPECT_EQ(dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD), nullptr);
}

}  // namespace
}  // namespace clumen::test

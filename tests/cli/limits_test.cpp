// Each limit of docs/limits.md is refused by name, before it has cost much memory.
#include <clumen/base/text.h>

#include "config.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

std::string repeated(std::string_view text, int count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

class PastALimit : public Sandbox {
protected:
    PastALimit() { write_all({"in.y4m"}, noise_frames({"i420", 32, 32}, 1)); }

    /// The libraries and a CPU's driver take most of this address space. The sanitizers need terabytes.
    static std::string limited(const std::string& arguments) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
        return "clumen " + arguments;
#else
        return "ulimit -v 1500000; POCL_MAX_PTHREAD_COUNT=2 MALLOC_ARENA_MAX=1 clumen " + arguments;
#endif
    }

    static testing::AssertionResult refuses_plan(const std::string& description, int status,
                                                 const std::vector<std::string>& words) {
        return refuses(limited(formatted("plan --device cpu -i in.y4m -p '{}'", description)), status, words);
    }
};

TEST_F(PastALimit, OnPictureSize) {
    save("huge.y4m", "YUV4MPEG2 W16385 H2000000000 F25:1\nFRAME\nabcd");
    EXPECT_TRUE(refuses(limited("run -i huge.y4m -o out.y4m"), 1, {"huge.y4m", "16384"}));
    save("short.y4m", "YUV4MPEG2 W16384 H16384 F25:1 C444p10\nFRAME\nabcd");
    EXPECT_TRUE(refuses(limited("run -i short.y4m -o out.y4m"), 1, {"4 bytes", "1610612736"}));
    save("huge.hdr", "#?RADIANCE\n\n-Y 16384 +X 16384\n");
    EXPECT_TRUE(refuses(limited("run -i huge.hdr -o out.y4m"), 1, {"huge.hdr", "ends in row"}));
    EXPECT_TRUE(refuses(limited("run -i /dev/zero --size 16385x2 --format gray8 -o out.y4m"), 2, {"16384"}));
    EXPECT_TRUE(refuses_plan("scale width=16385", 2, {"16384"}));
#ifdef HAVE_FFMPEG
    save("huge.pgm", "P5 40000 40000 255\nabcd");
    EXPECT_TRUE(refuses(limited("run -i huge.pgm -o out.y4m"), 1, {"huge.pgm", "40000x40000"}));
#endif
}

TEST_F(PastALimit, OnFileSize) {
    const TemporaryFolder folder;
    const std::string huge = folder.write("huge", "");
    std::filesystem::resize_file(huge, uintmax_t{1} << 36);
    for (const char* description : {"lut3d file=", "dewarp rig=", "remap map=", "stabilize gyro="})
        EXPECT_TRUE(refuses_plan(description + huge, 1, {"huge", "256 MiB"}));
    for (const char* description : {"color-matrix tuning=", "kernel file="}) {
        EXPECT_TRUE(refuses_plan(description + huge, 1, {"huge", "16 MiB"}));
        EXPECT_TRUE(refuses_plan(description + std::string("/dev/zero"), 1, {"/dev/zero", "16 MiB"}));
    }
    save("words.csv", repeated("no numbers\n", 10001));
    EXPECT_TRUE(refuses_plan("stabilize gyro=words.csv", 1, {"words.csv", "10000 lines"}));
}

TEST_F(PastALimit, OnNesting) {
    save("deep.json", repeated("[", 1000000));
    EXPECT_TRUE(refuses_plan("color-matrix tuning=deep.json", 1, {"deep.json", "64 deep"}));
#ifdef HAVE_YAML
    save("deep.yml", "a: " + repeated("[", 1000000));
    EXPECT_TRUE(refuses_plan("dewarp rig=deep.yml", 1, {"deep.yml", "32 deep"}));
#endif
#ifdef HAVE_XML
    save("deep.xml", repeated("<a>", 1000000));
    EXPECT_TRUE(refuses_plan("dewarp rig=deep.xml", 1, {"deep.xml", "DEPTH"}));
#endif
    for (int level = 0; level < 300; ++level) {
        save(formatted("{}.h", level), formatted("#include \"{}.h\"\n", level + 1));
        if (level < 40)
            save(formatted("twice{}.h", level),
                 repeated(formatted("#include \"twice{}.h\"\n", level + 1), 2));
    }
    EXPECT_TRUE(refuses(limited("compile --device cpu 0.h"), 1, {"200 deep"}));
    EXPECT_TRUE(refuses(limited("compile --device cpu twice0.h"), 1, {"10000 includes"}));
}

TEST_F(PastALimit, OnHandlersAndInputs) {
    EXPECT_EQ(shell(limited("plan --device cpu -i in.y4m -p '" + repeated("flip ! ", 255) + "flip'")).status,
              0);
    EXPECT_TRUE(refuses_plan(repeated("flip ! ", 256) + "flip", 2, {"256 handlers"}));
    EXPECT_TRUE(refuses(limited("plan" + repeated(" -i in.y4m", 65)), 2, {"65 inputs", "64"}));
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_F(PastALimit, OnMemoryItselfIsAnError) {
    EXPECT_TRUE(refuses(
        limited("run --device cpu -i /dev/zero --size 16384x16384 --format i420 --frames 9 -o out.y4m"), 1,
        {"memory"}));
}
#endif

}  // namespace
}  // namespace clumen::test

#include "modules/io/headerless.h"

#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using namespace std::chrono_literals;
using Headerless = Sandbox;

TEST_F(Headerless, EveryFormatComesBackAtAnOddSize) {
    for (const PixelFormat pixels : PixelFormat::all()) {
        const auto frames = noise_frames({pixels, 7, 5}, 2);
        write_all({"a.raw"}, frames);
        EXPECT_TRUE(same_frames(read_all("a.raw", {pixels, 7, 5}), frames)) << pixels.name();
    }
    EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Headerless, PaddingIsPassedOver) {
    save("a.dat", "ab__cd__ef__");
    write_all({"b.raw"}, read_all("a.dat", {"nv12", 2, 2, 4}));
    EXPECT_EQ(load("b.raw"), "abcdef");
}

TEST_F(Headerless, SamplesPastTheDepthAreWarnedOfOnce) {
    save("a.raw", std::string(8, '\x03') + std::string(16, '\x0f'));
    read_all("a.raw", {"rggb10", 2, 2}, {.frames = 1});
    EXPECT_THAT(warnings(), IsEmpty());
    read_all("a.raw", {"rggb10", 2, 2});
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("12 bits, but rggb10 has 10")));
}

TEST_F(Headerless, AFileThatShrinksIsAnError) {
    save("a.raw", std::string(48, 'a'));
    const auto reader = io::open_reader("a.raw", {"gray8", 4, 4});
    std::filesystem::resize_file("a.raw", 20);
    reader->read();
    EXPECT_TRUE(fails([&] { reader->read(); }, {"shrank"}, ErrorCode::Io));
}

TEST(LikelyLayouts, NameTheFormatStrideOrHeightThatFits) {
    EXPECT_THAT(io::likely_layouts({"bggr10", 1920, 1080}, 0, 2400 * 1080),
                HasSubstr("fits --format bggr10p"));
    EXPECT_THAT(io::likely_layouts({"rggb10p", 1296, 972}, 0, 1632 * 972), HasSubstr("fits --stride 1632"));
    EXPECT_THAT(io::likely_layouts({"rggb10p", 1296, 972}, 0, 1632 * 972 * 50),
                HasSubstr("fits --stride 1632"));
    EXPECT_THAT(io::likely_layouts({"rggb10", 1296, 972}, 0, 1632 * 972),
                HasSubstr("--format rggb10p --stride 1632"));
    EXPECT_THAT(io::likely_layouts({"nv12", 640, 480}, 704, 640 * 720), HasSubstr("no --stride"));
    EXPECT_THAT(io::likely_layouts({"nv12", 1920, 1088}, 0, 1920 * 1620), HasSubstr("--size 1920x1080"));
    EXPECT_EQ(io::likely_layouts({"nv12", 1920, 1080}, 0, 1234567), "");
}

TEST_F(Headerless, TheExtensionImpliesAFormat) {
    const auto chosen = [](const std::string& path, PixelFormat natural) {
        return io::open_writer({path}, {})->choose({natural, 4, 4}, {}).pixels.name();
    };
    EXPECT_EQ(chosen("a.raw", "grbg12"), "grbg12");
    EXPECT_EQ(chosen("a", "rgb"), "rgb");
    EXPECT_EQ(chosen("a.YUV", "rgb"), "i420");
    EXPECT_EQ(chosen("a.yuv", "p010"), "p010");
    EXPECT_EQ(chosen("a.nv12", "rgb"), "nv12");
}

class Selecting : public Sandbox {
protected:
    Selecting() { save("a.raw", "aaaabbbbccccdddd"); }

    static std::vector<Frame> select(const io::Selection& selection) {
        return read_all("a.raw", {.pixels = "gray8", .width = 2, .height = 2, .rate = Rational{10, 1}},
                        selection);
    }

    static std::string letters(const io::Selection& selection) {
        std::string text;
        for (const Frame& frame : select(selection)) text += static_cast<char>(*frame.data());
        return text;
    }
};

TEST_F(Selecting, StartsAtAFrameOrATime) {
    EXPECT_EQ(letters({1, 2}), "bc");
    EXPECT_EQ(letters({200ms}), "cd");
    EXPECT_EQ(letters({201ms, 5}), "d");
    EXPECT_TRUE(fails([] { select({4}); }, {"past the end", "0 to 3"}, ErrorCode::BadData));
}

TEST_F(Selecting, ALoopGoesBackToTheStartWhileTimeGoesOn) {
    EXPECT_EQ(letters({2, 5, true}), "cdcdc");
    EXPECT_THAT(milliseconds_of(select({2, 5, true})), ElementsAre(0, 100, 200, 300, 400));
}

}  // namespace
}  // namespace clumen::test

#include "modules/io/y4m.h"

#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

class Y4m : public Sandbox {
protected:
    static io::StreamInfo info_of(const std::string& fields) {
        save("a.y4m", "YUV4MPEG2 " + fields + "\nFRAME\nabcdef");
        return io::Clip("a.y4m", {}, {}).info();
    }

    static testing::AssertionResult is_bad(const std::string& bytes, const std::vector<std::string>& words) {
        save("a.y4m", bytes);
        return fails([] { read_all("a.y4m"); }, words, ErrorCode::BadData);
    }
};

TEST_F(Y4m, EveryFormatComesBack) {
    for (const PixelFormat pixels : io::Y4mHeader::pixel_formats()) {
        const auto frames = noise_frames({pixels, 7, 5}, 2);
        write_all({"a.y4m"}, frames);
        EXPECT_TRUE(same_frames(read_all("a.y4m"), frames)) << pixels.name();
    }
}

TEST_F(Y4m, TagsAreWrittenAndRead) {
    const FrameFormat shape{
        "i420", 2, 2, {{}, {Transfer::Srgb}, YuvMatrix::Bt709, Range::Full, ChromaSiting::Left}, {4, 3}};
    write_all({"a.y4m"}, noise_frames(shape, 1), {.rate = Rational{30000, 1001}});
    EXPECT_THAT(load("a.y4m"),
                testing::StartsWith("YUV4MPEG2 W2 H2 F30000:1001 Ip A4:3 C420mpeg2 XCOLORRANGE=FULL "
                                    "XMATRIX=bt709 XCURVE=srgb\nFRAME\n"));
    const io::StreamInfo info = io::open_reader("a.y4m", {})->info();
    EXPECT_EQ(info.format, shape);
    EXPECT_EQ(info.rate, (Rational{30000, 1001}));
}

TEST_F(Y4m, HeadersAsOtherProgramsWriteThem) {
    for (const char* fields :
         {"W2 H2", "H2  W2 F0:0 A0:0 I? ", "W2 H2 C420JPEG\r", "W2 H2 C420 XYSCSS=420JPEG X"}) {
        const io::StreamInfo info = info_of(fields);
        EXPECT_EQ(to_string(info.format), "2x2 i420") << fields;
        EXPECT_EQ(info.format.pixel_aspect, Rational{});
        EXPECT_EQ(info.rate, io::default_rate);
    }
    save("a.y4m", "YUV4MPEG2 W2 H2\nFRAME Itpp\nabcdefFRAME\nghijkl");
    EXPECT_EQ(*read_all("a.y4m").at(1).data(), 'g');
    EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Y4m, InterlacedInputIsWarnedOf) {
    info_of("W2 H2 It");
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("interlaced")));
}

TEST_F(Y4m, WhatIsWrongIsNamed) {
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2\n", {"no height"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H-2\n", {"'H-2'"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2 F25\n", {"'F25'", "ratio"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2 C421\n", {"'C421'"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2 c444\n", {"'c444'"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W99999 H2\n", {"99999x2", "16384"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2\r\nFRAME\r\nabcdef", {"CR LF"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2", {"no end"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2\nFRAME\nabcd", {"4 bytes", "takes 6"}));
    EXPECT_TRUE(is_bad("YUV4MPEG2 W2 H2\nFRAME\nabcdefghFRAME\n", {"no FRAME line at byte 28"}));
}

TEST_F(Y4m, ACutAnywhereInTheLastFrameGivesTheOthers) {
    const std::string last = "FRAME\nghijkl";
    for (size_t length = 1; length < last.size(); ++length) {
        save("a.y4m", "YUV4MPEG2 W2 H2\nFRAME\nabcdef" + last.substr(0, length));
        EXPECT_EQ(read_all("a.y4m").size(), 1);
        EXPECT_THAT(warnings(), testing::AllOf(testing::SizeIs(length), testing::Each(HasSubstr("cut off"))));
    }
}

TEST_F(Y4m, KeepsDepthAndSubsampling) {
    const auto writer = io::open_writer({"a.y4m"}, {});
    for (const auto& [natural, chosen] : std::map<std::string, std::string>{
             {"nv21", "i420"}, {"p010", "i420p10"}, {"yuy2", "i422"}, {"gray12", "gray12"}, {"rgb", "i420"}})
        EXPECT_EQ(writer->choose({PixelFormat(natural), 4, 4}, {}).pixels.name(), chosen);
    EXPECT_TRUE(fails([&] { writer->choose({"nv12", 4, 4}, {"rgb"}); }, {"Y4M cannot hold rgb", "i444"}));
}

}  // namespace
}  // namespace clumen::test

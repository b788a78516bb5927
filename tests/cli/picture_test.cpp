#include <cstring>

#include "modules/io/ffmpeg/pixels.h"
#include "tests/cli/sandbox.h"

namespace clumen::test {
namespace {

using namespace std::string_literals;
using Pictures = Sandbox;

TEST_F(Pictures, PngAndTiffAreLossless) {
    for (const std::string name : {"a.png", "a.tiff"}) {
        for (const char* pixels : {"rgb", "rgba", "rgb48", "gray8", "gray16"}) {
            const auto frames = noise_frames({pixels, 7, 5}, 1);
            write_all({name}, frames);
            EXPECT_TRUE(same_frames(read_all(name), frames)) << name << ' ' << pixels;
        }
    }
    EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(Pictures, NamesAreNeverUrlsOrPatterns) {
    const auto frames = noise_frames({"rgb", 4, 4}, 1);
    for (const std::string name : {"a b.png", "100%done.png", "pipe:1.png", "file:a.png", "a!'[*].PNG"}) {
        write_all({name}, frames);
        EXPECT_TRUE(same_frames(read_all(name), frames)) << name;
    }
    EXPECT_EQ(file_names().size(), 5);
}

TEST_F(Pictures, APlaylistOpensNoOtherFile) {
    write_all({"a.png"}, noise_frames({"rgb", 4, 4}, 1));
    save("list.mp4", "ffconcat version 1.0\nfile a.png\n");
    EXPECT_TRUE(fails([] { read_all("list.mp4"); }, {"'list.mp4'"}, ErrorCode::BadData));
}

TEST_F(Pictures, EachTypeChoosesItsPixels) {
    const auto chosen = [](const std::string& path, PixelFormat natural, PixelFormat wanted = {}) {
        return to_string(io::open_writer({path}, {})->choose({natural, 4, 4}, {wanted}));
    };
    EXPECT_EQ(chosen("a.png", "p010"), "0x0 rgb");
    EXPECT_EQ(chosen("a.png", "bgra"), "0x0 rgba");
    EXPECT_EQ(chosen("a.png", "rggb12", "rgb48"), "0x0 rgb48");
    EXPECT_EQ(chosen("a.tif", "rgb48"), "0x0 rgb48");
    EXPECT_EQ(chosen("a.jpg", "rgb"), "0x0 i444 (bt601, full)");
    EXPECT_EQ(chosen("a.jpeg", "nv12"), "0x0 i420 (bt601, full)");
    EXPECT_TRUE(fails([&] { chosen("a.png", "rgb", "nv12"); }, {"cannot hold nv12", "rgb48"}));
}

TEST_F(Pictures, JpegTakesItsOrientationFromExif) {
    write_all({"a.jpg"}, noise_frames({"i420", 16, 8, {.range = Range::Full}}, 1));
    const std::vector<Orientation> by_tag{{0, false}, {0, true},  {2, false}, {2, true},
                                          {3, true},  {1, false}, {1, true},  {3, false}};
    for (char tag = 1; tag <= 8; ++tag) {
        const std::string exif =
            "\xff\xe1\0\x22"
            "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"s +
            tag + std::string(7, '\0');
        save("b.jpg", load("a.jpg").insert(2, exif));
        const FrameFormat shape = read_all("b.jpg").at(0).format();
        EXPECT_EQ(shape.orientation, by_tag[tag - 1]) << int{tag};
        EXPECT_EQ(to_string(shape), "16x8 i420 (bt601, full)");
        EXPECT_EQ(shape.color.transfer.curve, Transfer::Srgb);
    }
}

TEST_F(Pictures, ACutOffFileIsNeverPassedInSilence) {
    write_all({"a.png"}, noise_frames({"rgb", 64, 64}, 1));
    write_all({"a.jpg"}, noise_frames({"i420", 64, 64, {.range = Range::Full}}, 1));
    for (const char* name : {"a.png", "a.jpg"}) std::filesystem::resize_file(name, 2000);
    EXPECT_TRUE(fails([] { read_all("a.png"); }, {"'a.png'"}, ErrorCode::BadData));
    read_all("a.jpg");
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("'a.jpg' is damaged or cut off")));
}

/// The format and first pixel that clumen makes of a frame whose first plane's rows begin with `bytes`.
std::string imported(AVPixelFormat layout, const std::string& bytes) {
    const auto source = io::own(av_frame_alloc());
    source->format = layout;
    source->width = source->height = 8;
    av_frame_get_buffer(source.get(), 0);
    std::memset(source->buf[0]->data, 0, source->buf[0]->size);
    std::ranges::copy(bytes, source->data[0]);
    if (layout == AV_PIX_FMT_PAL8) std::fill_n(reinterpret_cast<uint32_t*>(source->data[1]), 2, 0x80010203);
    const Frame frame = Frame::allocate({io::holding_format(*source), 8, 8});
    io::PixelImporter().copy(*source, frame);
    std::ostringstream text;
    text << frame.format().pixels.name();
    for (const ref::Plane& channel : ref::read_codes(frame)) text << ' ' << channel(0, 0);
    return text.str();
}

TEST(ForeignPixels, AreWidenedWithoutAChangeOfColor) {
    EXPECT_EQ(imported(AV_PIX_FMT_PAL8, "\x01"), "rgba 1 2 3 128");
    EXPECT_EQ(imported(AV_PIX_FMT_YA8, "\x07\x09"), "rgba 7 7 7 9");
    EXPECT_EQ(imported(AV_PIX_FMT_GRAY16BE, "\x01\x02"), "gray16 258");
    EXPECT_EQ(imported(AV_PIX_FMT_MONOWHITE, "\x7f"), "gray8 255");
    EXPECT_EQ(imported(AV_PIX_FMT_RGB565LE, "\x01\xf8"), "rgb 255 0 8");
    EXPECT_EQ(imported(AV_PIX_FMT_GBRP10LE, "\xff\x03"), "rgb48 0 65535 0");
    EXPECT_EQ(imported(AV_PIX_FMT_RGBA64BE, "\xff\xff\0\0\x33\x33\xff\xff"s), "rgbaf32 1 0 0.2 1");
    EXPECT_EQ(imported(AV_PIX_FMT_YUV411P, "\x05"), "i422 5 0 0");
    EXPECT_EQ(imported(AV_PIX_FMT_YUVJ440P, "\xfa"), "i444 250 0 0");
    EXPECT_EQ(imported(AV_PIX_FMT_YUV420P12LE, "\0\x08"s), "i420p10 512 0 0");
}

TEST_F(Pictures, SeveralFramesNeedANumberedName) {
    write_all({"a.y4m"}, noise_frames({"i420", 16, 16}, 3));
    save("out.png", "old");
    EXPECT_TRUE(refuses("clumen run -i a.y4m -o out.png", 2, {"out%04d.png", "--frames 1"}));
    EXPECT_TRUE(succeeds("clumen run -i a.y4m -o out.png --start 1 --frames 1"));
    EXPECT_TRUE(succeeds("clumen run -i a.y4m -o %d.png"));
    EXPECT_TRUE(succeeds("clumen run -i a.y4m -o - --container png > piped"));
    EXPECT_EQ(load("2.png"), load("out.png"));
    EXPECT_EQ(load("piped"), load("1.png") + load("2.png") + load("3.png"));
}

TEST_F(Pictures, AChangeOfSizeIsFollowedOrRefused) {
    write_all({"in1.png"}, noise_frames({"rgb", 16, 8}, 1));
    write_all({"in2.png"}, noise_frames({"rgb", 8, 16}, 1));
    EXPECT_TRUE(
        refuses("clumen run -i in%d.png -o out.raw", 1, {"frame 1", "8x16", "scale width=16 height=8"}));
    EXPECT_TRUE(succeeds("clumen run -i in%d.png -o out%d.png"));
    EXPECT_TRUE(same_frames(read_all("out%d.png"), read_all("in%d.png")));
    EXPECT_TRUE(succeeds("clumen run -i in%d.png -p 'scale width=4 height=4' -o out.raw"));
    EXPECT_EQ(load("out.raw").size(), 2 * 4 * 4 * 3);
}

}  // namespace
}  // namespace clumen::test

// Strides, padding, crops and pools.
#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

using Layout = Elements;

constexpr const char* to_rgba = "video/x-raw,format=RGBA";

/// Shares the memory of a poisoned frame, which must outlive it.
Owned<GstBuffer> view(const Frame& frame, GstVideoFormat name) {
    const Memory& memory = *frame.planes()[0].memory;
    return with_video_meta(
        gst_buffer_new_wrapped_full({}, memory.host(), memory.size(), 0, memory.size(), nullptr, nullptr),
        frame, name);
}

TEST_F(Layout, RowsStoredAs1088LeaveNoStrip) {
    const Frame stored = paint({"nv12", 32, 1088},
                               [](int channel, int, int y) { return y >= (channel ? 540 : 1080) ? 0 : 128; });
    Owned<GstBuffer> buffer = view(stored, GST_VIDEO_FORMAT_NV12);
    gst_buffer_get_video_meta(buffer.get())->height = 1080;
    Rig rig("clumenfilter", raw_caps("NV12", 32, 1080), to_rgba);
    rig.push(std::move(buffer));
    EXPECT_TRUE(same_pixels(rig.pull("rgba"), flat_frame({"rgba", 32, 1080}, {130, 130, 130, 255})));
}

TEST_F(Layout, Width6IsTheSameWithAndWithoutTheMeta) {
    const Frame input = random_frame({"nv12", 6, 4}, 1, 13);
    Rig rig("clumenfilter", raw_caps("NV12", 6, 4), "video/x-raw,format=YV12");
    rig.push(input);
    rig.push(view(input, GST_VIDEO_FORMAT_NV12));
    for (int i = 0; i < 2; ++i)
        EXPECT_LE(ref::difference(rig.pull("i420"), ref::read_codes(input)).worst, 0) << i;
}

TEST_F(Layout, PlanesMayBeInMemoriesOfTheirOwn) {
    const Frame input = random_frame({"nv12", 16, 8});
    const Owned<GstBuffer> whole = to_buffer(input, raw_caps("NV12", 16, 8));
    Owned<GstBuffer> split(gst_buffer_new());
    for (const auto& [offset, size] : {std::pair(0, 128), std::pair(128, 64)})
        gst_buffer_append_memory(split.get(),
                                 gst_memory_copy(gst_buffer_peek_memory(whole.get(), 0), offset, size));
    gst_buffer_add_video_meta(split.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, 16, 8);
    Rig rig("clumenfilter", raw_caps("NV12", 16, 8));
    rig.push(std::move(split));
    EXPECT_TRUE(same_pixels(rig.pull("nv12"), input));
}

TEST_F(Layout, BayerRowsArePaddedToFourPixelsAndRedStaysRed) {
    for (const std::string name : {"rggb", "bggr", "grbg10le", "gbrg10le"}) {
        const PixelFormat pixels = name.size() == 4 ? PixelFormat(name + "8") : PixelFormat(name);
        const double white = (1 << pixels.bits()) - 1;
        const int red = static_cast<int>(name.find('r'));
        Rig rig("clumendemosaic method=bilinear", raw_caps(name, 6, 4));
        rig.push(
            paint({pixels, 6, 4}, [&](int, int x, int y) { return x % 2 + y % 2 * 2 == red ? white : 0; }));
        EXPECT_TRUE(same_pixels(rig.pull("rgb"), flat_frame({"rgb", 6, 4}, {255, 0, 0}))) << name;
    }
}

TEST_F(Layout, PackedRawWithAStrideIsTheSamePicture) {
    const Frame padded = random_frame({"rggb10p", 1296, 4}, 1, 12);
    ASSERT_EQ(padded.pitch(), 1632);
    Rig rig("clumenfilter", raw_caps("rggb10p", 1296, 4));
    rig.push(view(padded, GST_VIDEO_FORMAT_GRAY8));
    EXPECT_EQ(rig.field("format"), "rggb10le");
    EXPECT_LE(ref::difference(rig.pull("rggb10"), ref::read_codes(padded)).worst, 0);
}

TEST_F(Layout, TheFourthByteOfRgbxIsNotAlpha) {
    Rig rig("clumenfilter", raw_caps("BGRx", 4, 2), to_rgba);
    rig.push(flat_frame({"bgra", 4, 2}, {1, 2, 3, 4}));
    EXPECT_TRUE(same_pixels(rig.pull("rgba"), flat_frame({"rgba", 4, 2}, {1, 2, 3, 255})));
}

TEST_F(Layout, ACropMetaIsAppliedAtAnyOriginAndThenDropped) {
    const Frame stored = random_frame({"nv12", 32, 16});
    Rig rig("clumenfilter", raw_caps("NV12", 16, 8));
    for (const auto& [x, y, width] : {std::tuple(4, 2, 16), std::tuple(8, 6, 12), std::tuple(0, 0, 16)}) {
        Owned<GstBuffer> buffer = view(stored, GST_VIDEO_FORMAT_NV12);
        add_crop(buffer.get(), x, y, width, 8);
        rig.push(std::move(buffer));
        EXPECT_TRUE(same_pixels(
            rig.pull("nv12"), expected(formatted("crop x={} y={} width={} height=8", x, y, width), stored)));
    }
    const Frame red = paint({"rggb8", 16, 8}, [](int, int x, int y) { return x % 2 + y % 2 == 0 ? 255 : 0; });
    Owned<GstBuffer> buffer = view(red, GST_VIDEO_FORMAT_GRAY8);
    add_crop(buffer.get(), 3, 1, 8, 4);
    Rig odd("clumendemosaic method=bilinear", raw_caps("rggb", 8, 4));
    odd.push(std::move(buffer));
    const Owned<GstBuffer> out = odd.pull();
    EXPECT_FALSE(gst_buffer_get_video_crop_meta(out.get()));
    const Owned<GstCaps> caps(gst_pad_get_current_caps(odd.harness->sinkpad));
    EXPECT_TRUE(
        same_pixels(from_buffer(out.get(), caps.get(), "rgb"), flat_frame({"rgb", 8, 4}, {255, 0, 0})));
}

TEST_F(Layout, ABufferThatCannotHoldItsPictureIsAnError) {
    const Frame stored = random_frame({"gray8", 16, 8});
    const auto error = [&](const std::function<void(GstBuffer*)>& spoil) {
        Rig rig("clumenfilter");
        Owned<GstBuffer> buffer = view(stored, GST_VIDEO_FORMAT_GRAY8);
        spoil(buffer.get());
        EXPECT_EQ(rig.push(std::move(buffer)), GST_FLOW_ERROR);
        return rig.texts(GST_MESSAGE_ERROR).at(0);
    };
    EXPECT_THAT(error([](GstBuffer* buffer) { gst_buffer_set_size(buffer, 100); }),
                HasSubstr("100 bytes cannot hold 16x8"));
    EXPECT_THAT(error([](GstBuffer* buffer) { gst_buffer_get_video_meta(buffer)->stride[0] = -16; }),
                HasSubstr("stride of -16"));
    EXPECT_THAT(error([](GstBuffer* buffer) { add_crop(buffer, 2, 0, 16, 8); }),
                HasSubstr("reaches outside"));
}

TEST_F(Layout, BytesThatAreNotCutIntoFramesGetOneWarningWithTheBlockSize) {
    for (const int bytes : {100, 128, 256}) {
        Bin bin(
            formatted("filesrc location=/dev/zero num-buffers=3 blocksize={} ! {} ! clumenfilter ! fakesink",
                      bytes, Rig::gray_caps()));
        EXPECT_EQ(bin.play().empty(), bytes >= 128);
        const std::vector<std::string> warnings = bin.texts(GST_MESSAGE_WARNING);
        EXPECT_EQ(warnings.size(), bytes == 128 ? 0 : 1);
        EXPECT_THAT(warnings, testing::Each(HasSubstr("blocksize=128")));
    }
}

TEST_F(Layout, FillsEveryPixelOfDownstreamsPaddedBuffers) {
    const Owned<GstBufferPool> pool(gst_video_buffer_pool_new());
    GstStructure* config = gst_buffer_pool_get_config(pool.get());
    const Owned<GstCaps> caps(gst_caps_from_string(raw_caps("NV12", 321, 241).c_str()));
    gst_buffer_pool_config_set_params(config, caps.get(), 1 << 20, 0, 0);
    GstVideoAlignment padding{.padding_top = 2, .padding_bottom = 7, .padding_left = 4, .padding_right = 9};
    for (const char* option : {GST_BUFFER_POOL_OPTION_VIDEO_META, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT})
        gst_buffer_pool_config_add_option(config, option);
    gst_buffer_pool_config_set_video_alignment(config, &padding);
    ASSERT_TRUE(gst_buffer_pool_set_config(pool.get(), config));

    const Frame input = random_frame({"nv12", 321, 241});
    Rig rig("clumenfilter", "");
    rig.lend(pool.get());
    rig.feed(raw_caps("NV12", 321, 241));
    rig.push(input);
    const Owned<GstBuffer> out = rig.pull();
    EXPECT_EQ(out->pool, pool.get());
    EXPECT_GE(gst_buffer_get_video_meta(out.get())->stride[0], 334);
    EXPECT_TRUE(same_pixels(from_buffer(out.get(), caps.get(), "nv12"), input));
}

TEST_F(Layout, OffersItsMetasAndAPinnedPoolThatAllowsForHistory) {
    for (const bool discrete : {false, true}) {
        disguise().discrete = discrete;
        Rig rig("clumentimeshift frames=-5");
        const Owned<GstQuery> query = rig.ask_allocation();
        for (const GType api : {GST_VIDEO_META_API_TYPE, GST_VIDEO_CROP_META_API_TYPE})
            EXPECT_TRUE(gst_query_find_allocation_meta(query.get(), api, nullptr));
        GstBufferPool* offered = nullptr;
        guint least = 0;
        gst_query_parse_nth_allocation_pool(query.get(), 0, &offered, nullptr, &least, nullptr);
        const Owned<GstBufferPool> pool(offered);

        // With no more buffers than it asked for, the stream must not run dry.
        GstStructure* config = gst_buffer_pool_get_config(offered);
        gst_buffer_pool_config_set_params(
            config, Owned<GstCaps>(gst_caps_from_string(Rig::gray_caps().c_str())).get(), 128, least, least);
        ASSERT_TRUE(gst_buffer_pool_set_config(offered, config) && gst_buffer_pool_set_active(offered, TRUE));
        for (int n = 0; n < 40; ++n) {
            if (n == 20) forget_calls();
            GstBuffer* buffer = nullptr;
            GstBufferPoolAcquireParams at_once{.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
            ASSERT_EQ(gst_buffer_pool_acquire_buffer(offered, &buffer, &at_once), GST_FLOW_OK) << n;
            gst_buffer_memset(buffer, 0, n, 128);
            rig.push(Owned<GstBuffer>(buffer));
            EXPECT_EQ(rig.pull("gray8").data()[0], std::max(n - 5, 0));
        }
        EXPECT_EQ(calls("clCreateBuffer") + calls("clFinish"), 0);
        EXPECT_THAT(get(rig.it(), "input-route-reason"), HasSubstr(discrete ? "pinned" : "in place"));
        gst_buffer_pool_set_active(offered, FALSE);
    }
}

}  // namespace
}  // namespace clumen::test

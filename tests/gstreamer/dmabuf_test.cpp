// dma-bufs through the elements. They are memfds, and the OpenCL layer stands in for the import extensions.
#include <gst/allocators/allocators.h>
#include <sys/mman.h>

#include "tests/gstreamer/rig.h"

namespace clumen::test {
namespace {

const FrameFormat buffer_shape{"nv12", 64, 48};

/// In the spelling of the GStreamer at hand.
std::string dmabuf_caps(const std::string& modifier = "") {
    return formatted("video/x-raw(memory:DMABuf),format={},width=64,height=48,framerate=25/1",
                     GST_CHECK_VERSION(1, 24, 0) ? "DMA_DRM,drm-format=NV12" + modifier : "NV12");
}

GstMemory* allocate_dma_buf(GstAllocator* /*self*/, gsize size, GstAllocationParams* /*params*/) {
    const int fd = memfd_create("dma-buf", MFD_CLOEXEC);
    EXPECT_EQ(ftruncate(fd, static_cast<off_t>(size)), 0);
    return gst_dmabuf_allocator_alloc(Owned<GstAllocator>(gst_dmabuf_allocator_new()).get(), fd, size);
}

/// One that a plain pool can allocate from.
Owned<GstAllocator> dma_buf_allocator() {
    static const GType type = g_type_register_static_simple(
        GST_TYPE_ALLOCATOR, "TestDmaBufAllocator", sizeof(GstAllocatorClass),
        [](gpointer made, gpointer) { GST_ALLOCATOR_CLASS(made)->alloc = allocate_dma_buf; },
        sizeof(GstAllocator), nullptr, {});
    return Owned<GstAllocator>(GST_ALLOCATOR(gst_object_ref_sink(g_object_new(type, nullptr))));
}

/// With the padding of `picture`, which is a poisoned frame.
Owned<GstBuffer> in_dma_buf(const Frame& picture) {
    const Memory& memory = *picture.planes()[0].memory;
    GstBuffer* buffer = gst_buffer_new_allocate(dma_buf_allocator().get(), memory.size(), nullptr);
    gst_buffer_fill(buffer, 0, memory.host(), memory.size());
    return with_video_meta(buffer, picture, GST_VIDEO_FORMAT_NV12);
}

class DmaBufs : public Elements {
protected:
    void SetUp() override {
        Elements::SetUp();
        if (!IsSkipped()) disguise().shadows = true;
    }

    void TearDown() override {
        picture = {};
        Elements::TearDown();
    }

    Frame picture = random_frame(buffer_shape, 1, 32);
};

TEST_F(DmaBufs, GoInAndOutByEveryRoute) {
    const Frame flipped = expected("flip", picture);
    for (const auto& [route, extensions] : std::vector<std::pair<std::string, std::vector<std::string>>>{
             {"khronos", {khronos_import}}, {"arm", {arm_import}}, {"mapped", {}}, {"copy", {}}}) {
        SCOPED_TRACE(route);
        disguise().added_extensions = extensions;
        disguise().discrete = route == "copy";
        Rig rig("clumenflip", "", dmabuf_caps());
        rig.lend(Owned<GstBufferPool>(gst_buffer_pool_new()).get(), dma_buf_allocator().get());
        rig.feed(dmabuf_caps());
        const Owned<GstBuffer> input = in_dma_buf(picture);
        for (int n = 0; n < 8; ++n) {
            if (n == 5) forget_calls();
            ASSERT_EQ(rig.push(Owned<GstBuffer>(gst_buffer_ref(input.get()))), GST_FLOW_OK)
                << rig.texts(GST_MESSAGE_ERROR).at(0);
            EXPECT_TRUE(same_pixels(rig.pull("nv12"), flipped));
        }
        EXPECT_EQ(get(rig.it(), "input-route"), route);
        EXPECT_EQ(get(rig.it(), "output-route"), route);
        EXPECT_EQ(bytes_copied() == 0, route != "copy");
        EXPECT_EQ(calls("clCreateBufferWithProperties") + calls("clImportMemoryARM"), 0)
            << "imports are cached";
        EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(input.get()), 1);
    }
}

TEST_F(DmaBufs, AreNoticedUnderPlainCapsAndCropped) {
    Rig rig("clumenfilter", raw_caps("NV12", 32, 16));
    Owned<GstBuffer> input = in_dma_buf(picture);
    add_crop(input.get(), 8, 4, 32, 16);
    rig.push(std::move(input));
    EXPECT_TRUE(same_pixels(rig.pull("nv12"), expected("crop x=8 y=4 width=32 height=16", picture)));
    EXPECT_THAT(get(rig.it(), "input-route-reason"),
                HasSubstr("mapped (no copy); not khronos: the device lacks"));
}

TEST_F(DmaBufs, RequireZeroCopyTurnsTheCopyIntoAnError) {
    disguise().discrete = true;
    Rig rig("clumenflip require-zero-copy=true", dmabuf_caps());
    EXPECT_EQ(rig.push(in_dma_buf(picture)), GST_FLOW_ERROR);
    EXPECT_THAT(rig.texts(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("lacks cl_khr_external_memory_dma_buf")));
}

TEST_F(DmaBufs, GiveWayToSystemMemoryIfDownstreamLendsNone) {
    Rig rig("clumenflip", raw_caps("NV12", 64, 48), dmabuf_caps() + ";video/x-raw");
    rig.push(picture);
    EXPECT_TRUE(same_pixels(rig.pull("nv12"), expected("flip", picture)));
    EXPECT_EQ(get(rig.it(), "output-route"), "system");
    EXPECT_THAT(Rig("clumenflip", raw_caps("NV12", 64, 48), dmabuf_caps()).texts(GST_MESSAGE_ERROR),
                testing::Contains(HasSubstr("lends no pool")));
}

TEST_F(DmaBufs, ThatAreTiledAreNeverReadAsLinear) {
    if (!GST_CHECK_VERSION(1, 24, 0)) GTEST_SKIP() << "caps have no modifier before GStreamer 1.24";
    Rig rig("clumenflip", dmabuf_caps(":0x0100000000000002"));
    EXPECT_EQ(rig.push(in_dma_buf(picture)), GST_FLOW_ERROR);
    EXPECT_THAT(rig.texts(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("modifier")));
}

}  // namespace
}  // namespace clumen::test

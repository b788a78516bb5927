// VA surfaces through the elements: GStreamer's own VA memory and the real libva, on the test driver.
#include <gst/va/gstva.h>

#include "tests/gstreamer/rig.h"
#include "tests/va/display.h"

namespace clumen::test {
namespace {

const FrameFormat surface_shape{"nv12", 320, 240};
const std::string va_caps = "video/x-raw(memory:VAMemory),format=NV12,width=320,height=240,framerate=25/1";

class Surfaces : public Elements {
protected:
    void SetUp() override {
        Elements::SetUp();
        if (IsSkipped()) return;
        disguise().shadows = true;
        display.emplace();
        wrapped_.reset(gst_va_display_wrapped_new(display->native()));
    }

    void TearDown() override {
        wrapped_.reset();
        display.reset();
        Elements::TearDown();
    }

    /// As a neighbouring VA element would.
    void share_display(const Rig& rig) const {
        const Owned<GstContext> context(gst_context_new(GST_VA_DISPLAY_HANDLE_CONTEXT_TYPE_STR, FALSE));
        gst_structure_set(gst_context_writable_structure(context.get()), "gst-display", GST_TYPE_OBJECT,
                          wrapped_.get(), nullptr);
        gst_element_set_context(rig.native(), context.get());
    }

    /// A new surface, which gets `picture` once somebody waits for it.
    Owned<GstBuffer> decoded(const Frame& picture) const {
        const GstVideoFormat nv12 = GST_VIDEO_FORMAT_NV12;
        const Owned<GstAllocator> allocator(gst_va_allocator_new(
            wrapped_.get(), g_array_append_val(g_array_new(FALSE, FALSE, sizeof nv12), nv12)));
        GstVideoInfo info;
        gst_video_info_set_format(&info, nv12, surface_shape.width, surface_shape.height);
        EXPECT_TRUE(gst_va_allocator_set_format(allocator.get(), &info, 0, GST_VA_FEATURE_DISABLED));
        Owned<GstBuffer> buffer(gst_buffer_new());
        EXPECT_TRUE(gst_va_allocator_setup_buffer(allocator.get(), buffer.get()));
        display->decode(gst_va_buffer_get_surface(buffer.get()), picture);
        return buffer;
    }

    Frame contents(const Owned<GstBuffer>& buffer) const {
        return display->contents(gst_va_buffer_get_surface(buffer.get()), surface_shape);
    }

    std::optional<TestDisplay> display;

private:
    Owned<GstVaDisplay> wrapped_;
};

TEST_F(Surfaces, GoInAndOutByEveryRoute) {
    const std::vector pictures{random_frame(surface_shape, 1), random_frame(surface_shape, 2)};
    const std::vector flipped{expected("flip", pictures[0]), expected("flip", pictures[1])};
    VaDriver& driver = display->driver();
    for (const auto& [route, extensions] :
         std::vector<std::pair<std::string, std::vector<std::string>>>{{"khronos", {khronos_import}},
                                                                       {"arm", {arm_import}},
                                                                       {"intel", {intel_sharing}},
                                                                       {"mapped", {}},
                                                                       {"derived", {}},
                                                                       {"copy", {}}}) {
        SCOPED_TRACE(route);
        disguise().added_extensions = extensions;
        if (route == "derived") driver.failures["vaExportSurfaceHandle"] = VA_STATUS_ERROR_UNIMPLEMENTED;
        if (route == "copy") driver.failures["vaDeriveImage"] = VA_STATUS_ERROR_OPERATION_FAILED;
        Rig rig("clumenflip", "", va_caps);
        share_display(rig);
        rig.feed(va_caps);
        forget_calls();
        driver.bytes_copied = 0;
        // Each surface is destroyed after its frame, and the next may get its number.
        for (int n = 0; n < 4; ++n) {
            ASSERT_EQ(rig.push(decoded(pictures[n % 2])), GST_FLOW_OK) << rig.texts(GST_MESSAGE_ERROR).at(0);
            EXPECT_TRUE(same_pixels(contents(rig.pull()), flipped[n % 2]));
        }
        EXPECT_EQ(get(rig.it(), "input-route"), route) << get(rig.it(), "input-route-reason");
        EXPECT_EQ(get(rig.it(), "output-route"), route);
        EXPECT_EQ(bytes_copied() + driver.bytes_copied == 0, route != "copy" && route != "intel");
    }
}

TEST_F(Surfaces, ThatAreTiledTakeTheCopyRouteUnlessThatIsForbidden) {
    disguise().added_extensions = {khronos_import};
    display->driver().tiled = true;
    const Frame picture = random_frame(surface_shape);
    Rig rig("clumenflip", va_caps);
    rig.push(decoded(picture));
    EXPECT_TRUE(same_pixels(rig.pull("nv12"), expected("flip", picture)));
    EXPECT_EQ(get(rig.it(), "input-route"), "copy");
    EXPECT_THAT(get(rig.it(), "input-route-reason"), HasSubstr("modifier"));

    set(rig.it(), "require-zero-copy", "true");
    EXPECT_EQ(rig.push(decoded(picture)), GST_FLOW_ERROR);
    EXPECT_THAT(rig.texts(GST_MESSAGE_ERROR), ElementsAre(HasSubstr("modifier")));
}

TEST_F(Surfaces, StayReferencedUntilTheDeviceIsDoneAndAreImportedOnce) {
    disguise().added_extensions = {khronos_import};
    Rig rig("clumentimeshift frames=1", va_caps);
    const std::array surfaces{decoded(random_frame(surface_shape, 1)),
                              decoded(random_frame(surface_shape, 2))};
    for (int n = 0; n < 6; ++n) {
        rig.push(Owned<GstBuffer>(gst_buffer_ref(surfaces[n % 2].get())));
        EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(surfaces[n % 2].get()), 2);
        EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(surfaces[1 - n % 2].get()), 1);
    }
    EXPECT_EQ(calls("clCreateBufferWithProperties"), 2);
    rig.flush();
    EXPECT_EQ(GST_MINI_OBJECT_REFCOUNT_VALUE(surfaces[1].get()), 1);
}

TEST_F(Surfaces, GoOutAsDmaBufsAndComeBackIn) {
    disguise().added_extensions = {khronos_import};
    const Frame picture = random_frame(surface_shape);
    Rig rig("clumenflip ! video/x-raw(memory:DMABuf) ! clumenflip name=back", "");
    share_display(rig);
    rig.feed(raw_caps("NV12", 320, 240));
    ASSERT_EQ(rig.push(picture), GST_FLOW_OK) << rig.texts(GST_MESSAGE_ERROR).at(0);
    EXPECT_TRUE(same_pixels(rig.pull("nv12"), picture));
    EXPECT_EQ(get(rig.it(), "output-route"), "khronos");
    EXPECT_EQ(get(rig.element("back"), "input-route"), "khronos");
}

}  // namespace
}  // namespace clumen::test

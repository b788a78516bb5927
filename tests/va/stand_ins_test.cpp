// The other tests mean something only if the stand-ins punish a step that is left out.
#include "tests/va/surface_fixture.h"

namespace clumen::test {
namespace {

using StandIns = Surfaces;

uint8_t first_byte(CLContext& context, const CLBuffer& buffer) {
    uint8_t byte = 0;
    context.queue()->read(buffer, &byte, {1}).wait();
    return byte;
}

TEST_F(StandIns, ShowTheHostsMemoryToTheDeviceOnlyWhenAsked) {
    const auto context = CLContext::create();
    const Ref<Memory> host = Memory::allocate(64);
    *host->host() = 1;
    const CLBuffer buffer = host->buffer(*context);
    *host->host() = 2;
    EXPECT_EQ(first_byte(*context, buffer), 1);
    context->queue()->write(buffer, host->host(), {64});
    EXPECT_EQ(first_byte(*context, buffer), 2);
    context->queue()->zero(buffer, 64).wait();
    EXPECT_EQ(*host->host(), 2);
    EXPECT_EQ(bytes_copied(), 2);
}

TEST_F(StandIns, ShowADmaBufOnlyFromAcquireAndWriteItOnlyAtRelease) {
    const auto importer = new_importer({{Route::Khronos}});
    CLContext& context = *importer->context();
    const TestDmaBuf memory(small);
    uint8_t& real = *memory.view.planes()[0].memory->host();
    {
        const Frame frame = importer->wrap(memory.description, Access::Write);
        const CLBuffer buffer = frame.planes()[0].memory->buffer(context);
        frame.ready.wait();
        real = 7;
        EXPECT_EQ(first_byte(context, buffer), 0xa5);
        context.queue()->zero(buffer, 1).wait();
        EXPECT_EQ(real, 7);
    }
    EXPECT_EQ(real, 0);
}

TEST_F(StandIns, HoldPixelsBackUntilSyncAndUntilUnmap) {
    VADisplay va = display().native();
    const VASurfaceID surface = display().create_surface(small);
    const auto corner = [&] { return *display().contents(surface, small).data(); };
    display().decode(surface, flat_frame(small, {50, 60, 70}));
    EXPECT_EQ(corner(), 0xa5);
    vaSyncSurface(va, surface);
    EXPECT_EQ(corner(), 50);

    VAImage image{};
    void* pixels = nullptr;
    ASSERT_EQ(vaDeriveImage(va, surface, &image), VA_STATUS_SUCCESS);
    ASSERT_EQ(vaMapBuffer(va, image.buf, &pixels), VA_STATUS_SUCCESS);
    *static_cast<uint8_t*>(pixels) = 9;
    EXPECT_EQ(corner(), 50);
    vaUnmapBuffer(va, image.buf);
    EXPECT_EQ(corner(), 9);
    vaDestroyImage(va, image.image_id);
}

TEST_F(StandIns, RefuseASecondIntelImportOfASurface) {
    const auto first = new_importer({{Route::Intel}});
    const auto second =
        make_ref<VaImporter>(first->context(), display().native(), ImportOptions{{Route::Intel}});
    const VASurfaceID surface = display().create_surface(small);
    first->wrap(surface, small, Access::Read);
    EXPECT_TRUE(fails([&] { second->wrap(surface, small, Access::Read); }, {"sharing the surface", "-1099"},
                      ErrorCode::Unsupported));
    first->forget_surface(surface);
    EXPECT_NO_THROW(second->wrap(surface, small, Access::Read));
}

}  // namespace
}  // namespace clumen::test

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <sys/mman.h>
#include <unistd.h>

#include "tests/va/driver_parts.h"

namespace clumen::test {

TestObject::TestObject(int owned)
    : fd(owned),
      size(lseek(owned, 0, SEEK_END)),
      data(static_cast<uint8_t*>(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, owned, 0))) {
    lseek(fd, 0, SEEK_SET);
}

TestObject::~TestObject() {
    munmap(data, size);
    close(fd);
}

std::shared_ptr<TestObject> allocate_object(size_t bytes) {
    const int fd = memfd_create("va", MFD_CLOEXEC);
    if (ftruncate(fd, static_cast<off_t>(bytes)) != 0) std::abort();
    auto object = std::make_shared<TestObject>(fd);
    std::memset(object->data, 0xa5, bytes);
    return object;
}

const std::vector<TestFormat>& TestFormat::all() {
    constexpr Plane luma{1, 0, 0, "R8  "};
    constexpr Plane chroma{1, 1, 1, "R8  "};
    static const std::vector<TestFormat> formats{
        {{VA_FOURCC_NV12, VA_LSB_FIRST, 12}, VA_RT_FORMAT_YUV420, "NV12", {luma, {2, 1, 1, "GR88"}}},
        {{VA_FOURCC_I420, VA_LSB_FIRST, 12}, VA_RT_FORMAT_YUV420, "YU12", {luma, chroma, chroma}},
        {{VA_FOURCC_P010, VA_LSB_FIRST, 24},
         VA_RT_FORMAT_YUV420_10,
         "P010",
         {{2, 0, 0, "R16 "}, {4, 1, 1, "GR32"}}},
        {{VA_FOURCC_YUY2, VA_LSB_FIRST, 16}, VA_RT_FORMAT_YUV422, "YUYV", {{4, 1, 0, "YUYV"}}},
        {{VA_FOURCC_RGBA, VA_LSB_FIRST, 32, 32, 0xff, 0xff00, 0xff0000, 0xff000000},
         VA_RT_FORMAT_RGB32,
         "AB24",
         {{4, 0, 0, "AB24"}}},
        {{VA_FOURCC_BGRA, VA_LSB_FIRST, 32, 32, 0xff0000, 0xff00, 0xff, 0xff000000},
         VA_RT_FORMAT_RGB32,
         "AR24",
         {{4, 0, 0, "AR24"}}},
    };
    return formats;
}

const TestFormat* TestFormat::find(uint32_t fourcc) {
    const auto found =
        std::ranges::find(all(), fourcc, [](const TestFormat& format) { return format.image.fourcc; });
    return found == all().end() ? nullptr : &*found;
}

std::vector<TestPlane> TestFormat::lay_out(unsigned width, unsigned height, size_t pitch_unit,
                                           size_t row_unit, size_t& bytes) const {
    const auto round_up = [](size_t value, size_t unit) { return (value + unit - 1) / unit * unit; };
    std::vector<TestPlane> laid;
    bytes = 0;
    for (const Plane& plane : planes) {
        const size_t row_bytes = ((width + plane.x_shift) >> plane.x_shift) * plane.bytes;
        const size_t rows = (height + plane.y_shift) >> plane.y_shift;
        laid.push_back({plane.bytes, row_bytes, rows, bytes, round_up(row_bytes, pitch_unit)});
        bytes += laid.back().pitch * round_up(rows, row_unit);
    }
    bytes = round_up(bytes, 4096);
    return laid;
}

namespace {

/// libva refuses a driver that leaves a slot of its first version empty.
template <typename... Args>
void leave_out(VAStatus (*&slot)(Args...)) {
    slot = [](Args...) -> VAStatus { return VA_STATUS_ERROR_UNIMPLEMENTED; };
}

void install_the_rest(VADriverVTable& table) {
    [](auto&... slots) { (leave_out(slots), ...); }(
        table.vaQueryConfigEntrypoints, table.vaGetConfigAttributes, table.vaCreateConfig,
        table.vaDestroyConfig, table.vaQueryConfigAttributes, table.vaCreateSurfaces, table.vaCreateContext,
        table.vaDestroyContext, table.vaCreateBuffer, table.vaBufferSetNumElements, table.vaDestroyBuffer,
        table.vaBeginPicture, table.vaRenderPicture, table.vaEndPicture, table.vaQuerySurfaceStatus,
        table.vaPutSurface, table.vaSetImagePalette, table.vaQuerySubpictureFormats, table.vaCreateSubpicture,
        table.vaDestroySubpicture, table.vaSetSubpictureImage, table.vaSetSubpictureChromakey,
        table.vaSetSubpictureGlobalAlpha, table.vaAssociateSubpicture, table.vaDeassociateSubpicture,
        table.vaQueryDisplayAttributes, table.vaGetDisplayAttributes, table.vaSetDisplayAttributes);
    table.vaQueryConfigProfiles = [](VADriverContextP, VAProfile*, int* count) -> VAStatus {
        *count = 0;
        return VA_STATUS_SUCCESS;
    };
    table.vaTerminate = [](VADriverContextP context) -> VAStatus {
        delete static_cast<VaDriver*>(context->pDriverData);
        return VA_STATUS_SUCCESS;
    };
}

void read_environment(VaDriver& driver) {
    const char* text = std::getenv("CLUMEN_TEST_VA");
    std::istringstream words(text ? text : "");
    const std::map<std::string, bool*> switches{{"tiled", &driver.tiled},
                                                {"object_per_plane", &driver.object_per_plane},
                                                {"shadows", &driver.shadows}};
    for (std::string word; words >> word;) {
        if (switches.contains(word))
            *switches.at(word) = true;
        else
            driver.failures[word] = VA_STATUS_ERROR_OPERATION_FAILED;
    }
}

}  // namespace
}  // namespace clumen::test

#pragma GCC visibility push(default)

extern "C" VAStatus __vaDriverInit_1_0(VADriverContextP context) {
    using namespace clumen::test;
    auto* driver = new VaDriver;
    read_environment(*driver);
    context->pDriverData = driver;
    context->version_major = VA_MAJOR_VERSION;
    context->version_minor = VA_MINOR_VERSION;
    context->str_vendor = "clumen's test driver";
    context->max_profiles = context->max_entrypoints = context->max_attributes = 1;
    context->max_subpic_formats = context->max_display_attributes = 1;
    context->max_image_formats = static_cast<int>(TestFormat::all().size());
    install_the_rest(*context->vtable);
    install_surfaces(*context->vtable);
    install_images(*context->vtable);
    return VA_STATUS_SUCCESS;
}

/// A display that needs no GPU, whatever the descriptor. With the driver in LD_PRELOAD, it is the one that a
/// program gets.
extern "C" VADisplay vaGetDisplayDRM(int /*fd*/) {
    auto* display = static_cast<VADisplayContextP>(std::calloc(1, sizeof(VADisplayContext)));
    display->vadpy_magic = VA_DISPLAY_MAGIC;
    display->pDriverContext = static_cast<VADriverContextP>(std::calloc(1, sizeof(VADriverContext)));
    display->pDriverContext->pDisplayContext = display;
    display->pDriverContext->display_type = VA_DISPLAY_DRM_RENDERNODES;
#if !VA_CHECK_VERSION(1, 19, 0)
    display->vaIsValid = [](VADisplayContextP) { return 1; };
    display->vaGetDriverName = [](VADisplayContextP, char** name) -> VAStatus {
        *name = strdup("clumen_test");
        return VA_STATUS_SUCCESS;
    };
#else
    display->vaGetDriverNames = [](VADisplayContextP, char** names, unsigned* count) -> VAStatus {
        names[0] = strdup("clumen_test");
        *count = 1;
        return VA_STATUS_SUCCESS;
    };
#endif
    display->vaDestroy = [](VADisplayContextP destroyed) {
        std::free(destroyed->pDriverContext);
        std::free(destroyed);
    };
    return display;
}

#pragma GCC visibility pop

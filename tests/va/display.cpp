#include "tests/va/display.h"

#include <dlfcn.h>

#include "tests/layer/fixture.h"

namespace clumen::test {

TestDisplay::TestDisplay() {
    const std::filesystem::path folder = stand_in_folder("va");
    const ScopedVariable path("LIBVA_DRIVERS_PATH", folder.string());
    const ScopedVariable name("LIBVA_DRIVER_NAME", "clumen_test");
    library_ = dlopen((folder / "clumen_test_drv_video.so").c_str(), RTLD_NOW);
    if (!library_) throw std::runtime_error(dlerror());
    native_ = reinterpret_cast<VADisplay (*)(int)>(dlsym(library_, "vaGetDisplayDRM"))(-1);
    vaSetInfoCallback(native_, nullptr, nullptr);
    int major = 0;
    int minor = 0;
    if (const VAStatus status = vaInitialize(native_, &major, &minor))
        throw std::runtime_error(vaErrorStr(status));
}

TestDisplay::~TestDisplay() {
    while (!surfaces_.empty()) destroy(surfaces_.back());
    EXPECT_EQ(driver().surfaces.size(), 0);
    EXPECT_EQ(driver().images.size(), 0);
    EXPECT_THAT(driver().complaints, testing::IsEmpty());
    vaTerminate(native_);
    dlclose(library_);
}

VASurfaceID TestDisplay::create_surface(const FrameFormat& format) {
    std::string name(format.pixels.name());
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    const auto fourcc = static_cast<int>(VA_FOURCC(name[0], name[1], name[2], name[3]));
    VASurfaceAttrib attribute{
        VASurfaceAttribPixelFormat, VA_SURFACE_ATTRIB_SETTABLE, {VAGenericValueTypeInteger, {fourcc}}};
    VASurfaceID id = VA_INVALID_SURFACE;
    EXPECT_EQ(
        vaCreateSurfaces(native_, VA_RT_FORMAT_YUV420, format.width, format.height, &id, 1, &attribute, 1),
        VA_STATUS_SUCCESS);
    return surfaces_.emplace_back(id);
}

void TestDisplay::destroy(VASurfaceID surface) {
    std::erase(surfaces_, surface);
    EXPECT_EQ(vaDestroySurfaces(native_, &surface, 1), VA_STATUS_SUCCESS);
}

void TestDisplay::decode(VASurfaceID surface, const Frame& picture) const {
    const auto target = driver().surface(surface);
    target->decoding.clear();
    for (int i = 0; const TestPlane& plane : target->planes) {
        Bytes& pixels = target->decoding.emplace_back();
        for (int y = 0; y < static_cast<int>(plane.rows); ++y)
            pixels.insert(pixels.end(), picture.row(i, y), picture.row(i, y) + plane.row_bytes);
        ++i;
    }
}

Frame TestDisplay::contents(VASurfaceID surface, const FrameFormat& format) const {
    const auto source = driver().surface(surface);
    Frame frame = Frame::allocate(format);
    for (int plane = 0; plane < format.pixels.plane_count(); ++plane)
        for (int y = 0; y < format.pixels.rows(plane, format.height); ++y)
            std::memcpy(frame.row(plane, y), source->row(plane, y),
                        format.pixels.row_bytes(plane, format.width));
    return frame;
}

}  // namespace clumen::test

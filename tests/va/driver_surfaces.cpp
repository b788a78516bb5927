#include <algorithm>
#include <span>
#include <utility>

#include <fcntl.h>
#include <va/va_drmcommon.h>

#include "tests/va/driver_parts.h"

namespace clumen::test {
namespace {

using Prime = VADRMPRIMESurfaceDescriptor;

uint32_t code(const char* letters) {
    return VA_FOURCC(letters[0], letters[1], letters[2], letters[3]);
}

void allocate(TestSurface& surface, size_t bytes, bool object_per_plane) {
    if (!object_per_plane) return surface.objects.push_back(allocate_object(bytes));
    for (TestPlane& plane : surface.planes) {
        plane.object = surface.objects.size();
        plane.offset = 256;
        surface.objects.push_back(allocate_object(bytes + 4096));
    }
}

bool adopt(TestSurface& surface, const Prime& prime) {
    const auto& layer = prime.layers[0];
    if (prime.num_layers != 1 || layer.num_planes != surface.planes.size() ||
        layer.drm_format != code(TestFormat::find(surface.fourcc)->drm_format))
        return false;
    surface.modifier = prime.objects[0].drm_format_modifier;
    for (const auto& object : std::span(prime.objects, prime.num_objects))
        surface.objects.push_back(std::make_shared<TestObject>(fcntl(object.fd, F_DUPFD_CLOEXEC, 0)));
    for (size_t i = 0; TestPlane & plane : surface.planes) {
        plane.object = layer.object_index[i];
        plane.offset = layer.offset[i];
        plane.pitch = layer.pitch[i++];
    }
    return surface.modifier == 0 || surface.modifier == tiled_modifier;
}

VAStatus create_surfaces(VaDriver& driver, unsigned rt_format, unsigned width, unsigned height,
                         VASurfaceID* ids, unsigned count, VASurfaceAttrib* attributes,
                         unsigned attribute_count) {
    const auto usual = std::ranges::find(TestFormat::all(), rt_format, &TestFormat::rt_format);
    const TestFormat* format = usual == TestFormat::all().end() ? nullptr : &*usual;
    const void* external = nullptr;
    bool tiled = driver.tiled;
    int memory_type = VA_SURFACE_ATTRIB_MEM_TYPE_VA;
    for (const VASurfaceAttrib& attribute : std::span(attributes, attribute_count)) {
        const auto& value = attribute.value.value;
        if (attribute.type == VASurfaceAttribPixelFormat) format = TestFormat::find(value.i);
        if (attribute.type == VASurfaceAttribMemoryType) memory_type = value.i;
        if (attribute.type == VASurfaceAttribExternalBufferDescriptor) external = value.p;
        if (attribute.type == VASurfaceAttribDRMFormatModifiers)
            tiled = static_cast<const VADRMFormatModifierList*>(value.p)->modifiers[0] != 0;
    }
    if (!format) return VA_STATUS_ERROR_UNSUPPORTED_RT_FORMAT;
    const bool imported = memory_type == VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2 && external;
    if (!imported && memory_type != VA_SURFACE_ATTRIB_MEM_TYPE_VA)
        return VA_STATUS_ERROR_UNSUPPORTED_MEMORY_TYPE;

    for (VASurfaceID& id : std::span(ids, count)) {
        const auto surface = std::make_shared<TestSurface>();
        size_t bytes = 0;
        surface->fourcc = format->image.fourcc;
        surface->width = width;
        surface->height = height;
        surface->modifier = tiled ? tiled_modifier : 0;
        surface->planes = format->lay_out(width, height, 128, 32, bytes);
        if (!imported) allocate(*surface, bytes, driver.object_per_plane);
        if (imported && !adopt(*surface, *static_cast<const Prime*>(external)))
            return VA_STATUS_ERROR_INVALID_PARAMETER;
        id = free_id(driver.surfaces);
        driver.surfaces[id] = surface;
    }
    return VA_STATUS_SUCCESS;
}

VAStatus destroy_surfaces(VaDriver& driver, VASurfaceID* ids, int count) {
    for (const VASurfaceID id : std::span(ids, count)) {
        const auto node = driver.surfaces.extract(id);
        if (!node) return VA_STATUS_ERROR_INVALID_SURFACE;
        if (node.mapped().use_count() > 1)
            driver.complaints.emplace_back("a surface was destroyed before an image of it");
    }
    return VA_STATUS_SUCCESS;
}

VAStatus sync_surface(VaDriver& driver, VASurfaceID id) {
    if (!driver.surfaces.contains(id)) return VA_STATUS_ERROR_INVALID_SURFACE;
    finish_decoding(*driver.surfaces[id]);
    return VA_STATUS_SUCCESS;
}

VAStatus export_surface(VaDriver& driver, VASurfaceID id, uint32_t memory_type, uint32_t flags,
                        void* descriptor) {
    if (!driver.surfaces.contains(id)) return VA_STATUS_ERROR_INVALID_SURFACE;
    if (memory_type != VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2) return VA_STATUS_ERROR_UNSUPPORTED_MEMORY_TYPE;
    const TestSurface& surface = *driver.surfaces[id];
    const TestFormat& format = *TestFormat::find(surface.fourcc);
    Prime& prime = *static_cast<Prime*>(descriptor) = {surface.fourcc, surface.width, surface.height};
    for (const auto& object : surface.objects)
        prime.objects[prime.num_objects++] = {fcntl(object->fd, F_DUPFD_CLOEXEC, 0),
                                              static_cast<uint32_t>(object->size), surface.modifier};
    const bool separate = flags & VA_EXPORT_SURFACE_SEPARATE_LAYERS;
    prime.num_layers = separate ? surface.planes.size() : 1;
    for (size_t i = 0; i < surface.planes.size(); ++i) {
        auto& layer = prime.layers[separate ? i : 0];
        layer.drm_format = code(separate ? format.planes[i].drm_format : format.drm_format);
        layer.object_index[layer.num_planes] = surface.planes[i].object;
        layer.offset[layer.num_planes] = surface.planes[i].offset;
        layer.pitch[layer.num_planes++] = surface.planes[i].pitch;
    }
    return VA_STATUS_SUCCESS;
}

}  // namespace

void finish_decoding(TestSurface& surface) {
    for (size_t plane = 0; const Bytes& pixels : std::exchange(surface.decoding, {}))
        surface.write(plane++, pixels);
}

void install_surfaces(VADriverVTable& table) {
    table.vaCreateSurfaces2 = Entry<create_surfaces>::named("vaCreateSurfaces");
    table.vaDestroySurfaces = Entry<destroy_surfaces>::named("vaDestroySurfaces");
    table.vaSyncSurface = Entry<sync_surface>::named("vaSyncSurface");
    table.vaExportSurfaceHandle = Entry<export_surface>::named("vaExportSurfaceHandle");
}

}  // namespace clumen::test

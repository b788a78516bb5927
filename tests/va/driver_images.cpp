#include <algorithm>

#include "tests/va/driver_parts.h"

namespace clumen::test {
namespace {

TestImage& add_image(VaDriver& driver, const TestFormat& format, unsigned width, unsigned height,
                     const std::vector<TestPlane>& planes, size_t bytes) {
    const VAImageID id = free_id(driver.images);
    VAImage& image = driver.images[id].description = {id,
                                                      format.image,
                                                      id,
                                                      static_cast<uint16_t>(width),
                                                      static_cast<uint16_t>(height),
                                                      static_cast<uint32_t>(bytes)};
    for (const TestPlane& plane : planes) {
        image.offsets[image.num_planes] = plane.offset;
        image.pitches[image.num_planes++] = plane.pitch;
    }
    return driver.images[id];
}

VAStatus query_formats(VaDriver& /*driver*/, VAImageFormat* formats, int* count) {
    *count = 0;
    for (const TestFormat& format : TestFormat::all()) formats[(*count)++] = format.image;
    return VA_STATUS_SUCCESS;
}

VAStatus create_image(VaDriver& driver, VAImageFormat* wanted, int width, int height, VAImage* result) {
    const TestFormat* format = TestFormat::find(wanted->fourcc);
    if (!format) return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;
    // Padded unlike a surface, so that neither's pitches do for the other.
    size_t bytes = 0;
    const auto planes = format->lay_out(width, height, 112, 14, bytes);
    TestImage& image = add_image(driver, *format, width, height, planes, bytes);
    image.memory = allocate_object(bytes);
    *result = image.description;
    return VA_STATUS_SUCCESS;
}

/// A tiled surface is given away as it lies, as some drivers do.
VAStatus derive_image(VaDriver& driver, VASurfaceID id, VAImage* result) {
    if (!driver.surfaces.contains(id)) return VA_STATUS_ERROR_INVALID_SURFACE;
    const auto& surface = driver.surfaces[id];
    if (surface->objects.size() > 1) return VA_STATUS_ERROR_OPERATION_FAILED;
    const auto& object = surface->objects[0];
    TestImage& image = add_image(driver, *TestFormat::find(surface->fourcc), surface->width, surface->height,
                                 surface->planes, object->size);
    image.surface = surface;
    image.memory = driver.shadows ? allocate_object(object->size) : object;
    *result = image.description;
    return VA_STATUS_SUCCESS;
}

VAStatus destroy_image(VaDriver& driver, VAImageID id) {
    const auto node = driver.images.extract(id);
    if (!node) return VA_STATUS_ERROR_INVALID_IMAGE;
    if (node.mapped().mapped) driver.complaints.emplace_back("an image was destroyed while it was mapped");
    return VA_STATUS_SUCCESS;
}

const TestObject* shadowed(const TestImage& image) {
    return image.surface && image.memory != image.surface->objects[0] ? image.surface->objects[0].get()
                                                                      : nullptr;
}

VAStatus map_buffer(VaDriver& driver, VABufferID id, void** address) {
    if (!driver.images.contains(id)) return VA_STATUS_ERROR_INVALID_BUFFER;
    TestImage& image = driver.images[id];
    if (const TestObject* real = shadowed(image)) std::memcpy(image.memory->data, real->data, real->size);
    image.mapped = true;
    *address = image.memory->data;
    return VA_STATUS_SUCCESS;
}

VAStatus unmap_buffer(VaDriver& driver, VABufferID id) {
    if (!driver.images.contains(id) || !driver.images[id].mapped) return VA_STATUS_ERROR_INVALID_BUFFER;
    TestImage& image = driver.images[id];
    if (const TestObject* real = shadowed(image)) std::memcpy(real->data, image.memory->data, real->size);
    image.mapped = false;
    return VA_STATUS_SUCCESS;
}

/// Copies the top left of a surface to an image, or back.
VAStatus transfer(VaDriver& driver, VASurfaceID surface_id, VAImageID image_id, unsigned width,
                  unsigned height, bool to_surface) {
    if (!driver.surfaces.contains(surface_id)) return VA_STATUS_ERROR_INVALID_SURFACE;
    if (!driver.images.contains(image_id)) return VA_STATUS_ERROR_INVALID_IMAGE;
    const auto& surface = driver.surfaces[surface_id];
    const TestImage& image = driver.images[image_id];
    const VAImage& layout = image.description;
    if (image.mapped || std::ranges::any_of(driver.images, [&](const auto& entry) {
            return entry.second.surface == surface;
        }))
        return VA_STATUS_ERROR_SURFACE_BUSY;
    if (layout.format.fourcc != surface->fourcc) return VA_STATUS_ERROR_INVALID_IMAGE_FORMAT;
    if (width > std::min<unsigned>(surface->width, layout.width) ||
        height > std::min<unsigned>(surface->height, layout.height))
        return VA_STATUS_ERROR_INVALID_PARAMETER;
    finish_decoding(*surface);

    size_t unused = 0;
    for (size_t i = 0;
         const TestPlane& plane : TestFormat::find(surface->fourcc)->lay_out(width, height, 1, 1, unused)) {
        for (size_t y = 0; y < plane.rows; ++y) {
            uint8_t* in_image = image.memory->data + layout.offsets[i] + y * layout.pitches[i];
            uint8_t* in_surface = surface->row(i, y);
            std::memcpy(to_surface ? in_surface : in_image, to_surface ? in_image : in_surface,
                        plane.row_bytes);
        }
        driver.bytes_copied += plane.rows * plane.row_bytes;
        ++i;
    }
    return VA_STATUS_SUCCESS;
}

VAStatus get_image(VaDriver& driver, VASurfaceID surface, int x, int y, unsigned width, unsigned height,
                   VAImageID image) {
    return x || y ? VA_STATUS_ERROR_UNIMPLEMENTED : transfer(driver, surface, image, width, height, false);
}

VAStatus put_image(VaDriver& driver, VASurfaceID surface, VAImageID image, int x, int y, unsigned width,
                   unsigned height, int to_x, int to_y, unsigned to_width, unsigned to_height) {
    if (x || y || to_x || to_y || width != to_width || height != to_height)
        return VA_STATUS_ERROR_UNIMPLEMENTED;
    return transfer(driver, surface, image, width, height, true);
}

}  // namespace

void install_images(VADriverVTable& table) {
    table.vaQueryImageFormats = Entry<query_formats>::named("vaQueryImageFormats");
    table.vaCreateImage = Entry<create_image>::named("vaCreateImage");
    table.vaDeriveImage = Entry<derive_image>::named("vaDeriveImage");
    table.vaDestroyImage = Entry<destroy_image>::named("vaDestroyImage");
    table.vaMapBuffer = Entry<map_buffer>::named("vaMapBuffer");
    table.vaUnmapBuffer = Entry<unmap_buffer>::named("vaUnmapBuffer");
    table.vaGetImage = Entry<get_image>::named("vaGetImage");
    table.vaPutImage = Entry<put_image>::named("vaPutImage");
}

}  // namespace clumen::test

#include "modules/va/surface.h"

#include <algorithm>

#include <va/va_drmcommon.h>

#include <clumen/cl/query.h>

namespace clumen::interop {
namespace {

constexpr size_t max_planes = 4;

VADRMPRIMESurfaceDescriptor describe(const DmaPicture& memory, const FrameFormat& format) {
    const VaFormat& names = VaFormat::of(format.pixels);
    VADRMPRIMESurfaceDescriptor prime{names.fourcc, static_cast<uint32_t>(format.width),
                                      static_cast<uint32_t>(format.height)};
    prime.num_layers = 1;
    auto& layer = prime.layers[0];
    layer.drm_format = names.drm_format;
    std::map<const DmaObject*, uint32_t> indices;
    for (const auto& [object, offset, pitch] : memory.planes) {
        const auto [entry, fresh] = indices.try_emplace(object.get(), prime.num_objects);
        if (fresh)
            prime.objects[prime.num_objects++] = {object->fd(), static_cast<uint32_t>(object->size()),
                                                  memory.modifier};
        layer.object_index[layer.num_planes] = entry->second;
        layer.offset[layer.num_planes] = offset;
        layer.pitch[layer.num_planes++] = pitch;
    }
    return prime;
}

std::shared_ptr<VASurfaceID> surface_on(VADisplay display, const DmaPicture& memory,
                                        const FrameFormat& format) {
    // A compressed layout has more planes than its format.
    if (std::ssize(memory.planes) < format.pixels.plane_count() || memory.planes.size() > max_planes)
        fail(ErrorCode::InvalidArgument, "a dma-buf of {} cannot have {} planes", format.pixels.name(),
             memory.planes.size());
    VADRMPRIMESurfaceDescriptor prime = describe(memory, format);
    try {
        return create_surface(
            display, format,
            {integer_attribute(VASurfaceAttribMemoryType, VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2),
             pointer_attribute(VASurfaceAttribExternalBufferDescriptor, &prime)});
    } catch (const Error& error) {
        fail(ErrorCode::Unsupported, "the VA driver cannot take a dma-buf of {} with modifier {:#018x}: {}",
             to_string(format), memory.modifier, error.what());
    }
}

/// Takes the descriptors over.
DmaPicture picture_of(const VADRMPRIMESurfaceDescriptor& prime) {
    std::vector<Descriptor> descriptors;
    for (const auto& object : std::span(prime.objects, prime.num_objects))
        descriptors.emplace_back(object.fd);
    // AMD's driver gives each plane a descriptor of its own, to the same dma-buf.
    std::map<FileId, std::shared_ptr<DmaObject>> objects;
    DmaPicture picture;
    for (const auto& layer : std::span(prime.layers, prime.num_layers)) {
        for (uint32_t plane = 0; plane < layer.num_planes; ++plane) {
            const auto& found = prime.objects[layer.object_index[plane]];
            std::shared_ptr<DmaObject>& object = objects[FileId::of(found.fd)];
            if (!object) object = std::make_shared<DmaObject>(found.fd);
            picture.planes.push_back({object, layer.offset[plane], layer.pitch[plane]});
            if (found.drm_format_modifier != 0) picture.modifier = found.drm_format_modifier;
        }
    }
    return picture;
}

void check_fit(const FrameFormat& format, size_t width, size_t height) {
    if (std::cmp_greater(format.width, width) || std::cmp_greater(format.height, height))
        fail(ErrorCode::InvalidArgument, "the surface is {}x{}, too small for {}", width, height,
             to_string(format));
}

}  // namespace

std::shared_ptr<VASurfaceID> create_surface(VADisplay display, const FrameFormat& format,
                                            std::vector<VASurfaceAttrib> attributes) {
    const VaFormat& names = VaFormat::of(format.pixels);
    attributes.push_back(integer_attribute(VASurfaceAttribPixelFormat, names.fourcc));
    VASurfaceID id = VA_INVALID_SURFACE;
    check_va(vaCreateSurfaces(display, names.rt_format, format.width, format.height, &id, 1,
                              attributes.data(), attributes.size()),
             "vaCreateSurfaces");
    return {new VASurfaceID(id), [display](VASurfaceID* made) {
                vaDestroySurfaces(display, made, 1);
                delete made;
            }};
}

Surface::Surface(VADisplay display, VASurfaceID id)
    : display_(display), id_(std::make_shared<VASurfaceID>(id)) {}

Surface::Surface(VADisplay display, const DmaPicture& memory, const FrameFormat& format)
    : display_(display),
      id_(surface_on(display, memory, format)),
      export_({memory, VaFormat::of(format.pixels).fourcc, static_cast<uint32_t>(format.width),
               static_cast<uint32_t>(format.height)}) {}

bool Surface::made_on(const DmaPicture& memory, const FrameFormat& format) const {
    return export_->picture == memory && export_->fourcc == VaFormat::of(format.pixels).fourcc &&
           std::cmp_equal(export_->width, format.width) && std::cmp_equal(export_->height, format.height);
}

void Surface::check_size(const FrameFormat& format) {
    if (!export_ && !export_failure_) {
        try {
            VADRMPRIMESurfaceDescriptor prime{};
            check_va(vaExportSurfaceHandle(display_, id(), VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
                                           VA_EXPORT_SURFACE_READ_WRITE | VA_EXPORT_SURFACE_SEPARATE_LAYERS,
                                           &prime),
                     "vaExportSurfaceHandle");
            export_ = {picture_of(prime), prime.fourcc, prime.width, prime.height};
        } catch (const Error& error) {
            export_failure_ = error.what();
        }
    }
    if (export_) check_fit(format, export_->width, export_->height);
}

const DmaPicture& Surface::exported(const FrameFormat& format) {
    check_size(format);
    if (!export_) throw Error(ErrorCode::Unsupported, *export_failure_);
    VaFormat::of(format.pixels).require(export_->fourcc);
    export_->picture.require_linear();
    try {
        export_->picture.check_layout(format);
    } catch (const Error& error) {
        // That is no fault of the caller's, and another route may still work.
        fail(ErrorCode::Unsupported, "the driver's export is unusable: {}", error.what());
    }
    return export_->picture;
}

Sharing& Surface::intel(const CLContext& context, const FrameFormat& format) {
    // An image does not say which format it is a plane of. These two differ in the size of their samples.
    if (format.pixels != "nv12" && format.pixels != "p010")
        fail(ErrorCode::Unsupported, "it shares only nv12 and p010");
    if (!intel_) {
        const IntelCalls calls(*context.device());
        std::vector<CLBuffer> images;
        for (cl_uint plane = 0; plane < 2; ++plane) {
            cl_int status = CL_SUCCESS;
            images.emplace_back(calls.create(context.native(), CL_MEM_READ_WRITE, id_.get(), plane, &status));
            check_cl(status, "sharing the surface");
        }
        intel_.emplace(std::move(images), calls.acquire, calls.release);
    }
    const auto ask = [&](int plane, cl_image_info key) {
        return query<size_t>(clGetImageInfo, intel_->object(plane).native(), key);
    };
    const size_t sample = format.pixels.sample_type() == SampleType::U8 ? 1 : 2;
    if (ask(0, CL_IMAGE_ELEMENT_SIZE) != sample || ask(1, CL_IMAGE_ELEMENT_SIZE) != 2 * sample)
        fail(ErrorCode::Unsupported, "the surface does not hold {}", format.pixels.name());
    check_fit(format, ask(0, CL_IMAGE_WIDTH), ask(0, CL_IMAGE_HEIGHT));
    return *intel_;
}

std::shared_ptr<Surface::View> Surface::derive(const CLContext& context, const FrameFormat& format) {
    std::shared_ptr<View> view = view_.lock();
    if (!view) {
        check_size(format);
        // With no export, there is only the driver's word that a derived image is linear.
        if (export_) export_->picture.require_linear();
        view = std::make_shared<View>(View{make_ref<VaImage>(display_, id())});
        const size_t bytes = view->image->native().data_size;
        uint8_t* address = view->image->map();
        const bool aligned = reinterpret_cast<uintptr_t>(address) % 4096 == 0 && bytes % 64 == 0;
        if (!aligned && context.device()->info().type != DeviceType::Cpu)
            fail(ErrorCode::Unsupported, "the image is not aligned to a page, so a GPU would copy it");
        view->buffer =
            context.create_buffer(bytes, "a VA surface", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, address);
        view_ = view;
    }
    check_fit(format, view->image->native().width, view->image->native().height);
    VaFormat::of(format.pixels).require(view->image->native().format.fourcc);
    return view;
}

}  // namespace clumen::interop

#include <array>

#include <clumen/cl/enqueue.h>

#include "modules/va/host_planes.h"
#include "modules/va/lender.h"
#include "modules/va/surface.h"
#include "modules/va/va.h"

// After clumen's headers, which choose the version of OpenCL.
#include <CL/cl_va_api_media_sharing_intel.h>

namespace clumen::interop {
namespace {

bool made_with(const CLContext& context, VADisplay display) {
    std::array<cl_context_properties, 64> properties{};
    clGetContextInfo(context.native(), CL_CONTEXT_PROPERTIES, sizeof properties, properties.data(), nullptr);
    for (size_t i = 0; i < properties.size() && properties.at(i) != 0; i += 2)
        if (properties.at(i) == CL_CONTEXT_VA_API_DISPLAY_INTEL)
            return properties.at(i + 1) == reinterpret_cast<cl_context_properties>(display);
    return false;
}

/// Between a lease's planes, whose rows have no padding, and the surface's images.
void copy_images(CLCommandQueue& queue, const Sharing& images, const Lease& lease) {
    const std::array<size_t, 3> origin{};
    for (int plane = 0; plane < 2; ++plane) {
        const std::array<size_t, 3> region{static_cast<size_t>(lease.format.width + plane) >> plane,
                                           static_cast<size_t>(lease.format.height + plane) >> plane, 1};
        cl_mem image = images.object(plane).native();
        const BufferPlane& staged = lease.planes[plane];
        if (lease.access == Access::Read)
            enqueue("copying from the surface", {}, clEnqueueCopyImageToBuffer, queue.native(), image,
                    staged.buffer.native(), origin.data(), region.data(), staged.offset);
        else
            enqueue("copying to the surface", {}, clEnqueueCopyBufferToImage, queue.native(),
                    staged.buffer.native(), image, staged.offset, origin.data(), region.data())
                .wait();
    }
}

class VaLender : public Lender {
public:
    VaLender(Ref<CLContext> shared, VADisplay display, ImportOptions options)
        : Lender(std::move(shared), std::move(options)), display_(display) {
        if (!vaDisplayIsValid(display)) fail(ErrorCode::InvalidArgument, "the VA display is not valid");
        if (!made_with(*context(), display))
            obstacles.try_emplace(Route::Intel,
                                  "the context was not made with this display; see create_context");
    }

    static Key key_of(VASurfaceID id) { return {Key::Kind::Surface, {0, id}}; }

    VADisplay display() const noexcept { return display_; }

    Frame lend_surface(VASurfaceID id, const Request& request) {
        return choose_for(cached<Surface>(key_of(id), display_, id), request);
    }

    void forget_all() override {
        Lender::forget_all();
        images_ = {};
    }

private:
    Frame lend_tiled(const DmaPicture& picture, const Request& request) override {
        if (picture.planes.empty()) fail(ErrorCode::InvalidArgument, "the dma-buf has no planes");
        for (const auto& plane : picture.planes) plane.object->await_fences(request.access);
        const Key key{Key::Kind::TiledDmaBuf, FileId::of(picture.planes[0].object->fd())};
        if (!cached<Surface>(key, display_, picture, request.format)->made_on(picture, request.format))
            forget(key);
        return choose_for(cached<Surface>(key, display_, picture, request.format), request);
    }

    Frame choose_for(const std::shared_ptr<Surface>& surface, const Request& request) {
        return choose(surface, 0, all_routes(), request, [&](Lease& lease) {
            switch (lease.route) {
                case Route::Intel:
                    return share(*surface, lease);
                case Route::Derived:
                    return derive(*surface, lease);
                case Route::Copy:
                    return copy(*surface, lease);
                default:
                    return lend_dma_picture(*this, surface->exported(lease.format), lease);
            }
        });
    }

    void share(Surface& surface, Lease& lease) {
        Sharing& images = surface.intel(*context(), lease.format);
        stage(lease, 1);
        lease.ready = images.acquire(*queue());
        const auto release = [&images, on = queue()] { images.release(*on).wait(); };
        if (lease.access == Access::Write) {
            lease.at_end(release);
            lease.write_back = [&images, on = queue(), &lease] { copy_images(*on, images, lease); };
            return;
        }
        // A decoder may need the surface as a reference, so an input is released as soon as it is copied.
        try {
            copy_images(*queue(), images, lease);
        } catch (const Error&) {
            release();
            throw;
        }
        lease.ready = images.release(*queue());
    }

    void derive(Surface& surface, Lease& lease) {
        const auto view = surface.derive(*context(), lease.format);
        lease.hold(view);
        // Nobody shares a destination's view, and unmapping it may be what writes the surface.
        if (lease.access == Access::Write) lease.at_end([view] { view->image->unmap(); });
        const VAImage& image = view->image->native();
        for (unsigned i = 0; i < image.num_planes; ++i)
            lease.planes.push_back({view->buffer, image.offsets[i], image.pitches[i]});
        share_with_host(queue(), view->image->planes(), lease);
    }

    void copy(Surface& surface, Lease& lease) {
        surface.check_size(lease.format);
        const Ref<VaImage> image =
            images_.take([&](const VaImage& free) { return free.made_for(lease.format); },
                         [&] { return make_ref<VaImage>(display_, lease.format); });
        stage(lease);
        // A failure may have left it mapped.
        image->unmap();
        if (lease.access == Access::Read) {
            image->get(surface.id());
            upload(*queue(), image->planes(), lease);
            image->unmap();
            return;
        }
        lease.write_back = [image, id = surface.id(), on = queue(), &lease] {
            download(*on, lease, image->planes());
            image->unmap();
            image->put(id);
        };
    }

    VADisplay display_;
    Recycler<VaImage> images_;
};

}  // namespace

VaImporter::VaImporter(Ref<CLContext> context, VADisplay display, ImportOptions options)
    : Importer(std::make_unique<VaLender>(std::move(context), display, std::move(options))) {}

Frame VaImporter::wrap(VASurfaceID surface, const FrameFormat& format, Access access,
                       std::shared_ptr<void> owner) {
    auto& surfaces = static_cast<VaLender&>(lender());
    format.validate();
    VaFormat::of(format.pixels);
    const VAStatus status = vaSyncSurface(surfaces.display(), surface);
    if (status == VA_STATUS_ERROR_INVALID_SURFACE)
        fail(ErrorCode::InvalidArgument, "the VA display has no surface {}", surface);
    // A damaged stream still gives a picture, which the decoder has concealed as well as it can.
    if (status != VA_STATUS_ERROR_DECODING_ERROR) check_va(status, "vaSyncSurface");
    const std::scoped_lock lock(surfaces.mutex);
    return surfaces.lend_surface(surface, {format, access, owner});
}

void VaImporter::forget_surface(VASurfaceID surface) {
    const std::scoped_lock lock(lender().mutex);
    lender().forget(VaLender::key_of(surface));
}

}  // namespace clumen::interop

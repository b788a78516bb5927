#include "modules/va/dma_routes.h"

#include "modules/va/host_planes.h"
#include "modules/va/lender.h"

namespace clumen::interop {
namespace {

/// Has OpenCL take `object` until the lease ends.
CLBuffer open_object(Lender& lender, const std::shared_ptr<DmaObject>& object, Lease& lease) {
    const CLContext& context = *lender.context();
    lease.hold(object);
    if (lease.route == Route::Khronos) {
        Sharing& sharing = object->khronos(context);
        object->await_fences(lease.access);
        sharing.acquire(*lender.queue());
        lease.at_end([&sharing, queue = lender.queue()] { sharing.release(*queue).wait(); });
        return sharing.object(0);
    }
    if (lease.route == Route::Arm) {
        object->await_fences(lease.access);
        return object->arm(context);
    }
    object->mapping();
    object->begin_access(lease.access);
    lease.at_end([object, access = lease.access] { object->end_access(access); });
    return lease.route == Route::Mapped ? object->alias(context) : CLBuffer{};
}

std::vector<HostPlane> mapped_planes(const DmaPicture& picture) {
    std::vector<HostPlane> planes;
    planes.reserve(picture.planes.size());
    for (const auto& plane : picture.planes)
        planes.push_back({plane.object->mapping() + plane.offset, plane.pitch});
    return planes;
}

}  // namespace

void DmaPicture::require_linear() const {
    if (modifier != 0) fail(ErrorCode::Unsupported, "the layout is not linear (modifier {:#018x})", modifier);
}

void DmaPicture::check_layout(const FrameFormat& format) const {
    std::vector<FramePlane> outline;
    outline.reserve(planes.size());
    for (const Plane& plane : planes)
        outline.push_back({make_ref<Memory>(nullptr, plane.object->size()), plane.offset, plane.pitch});
    const Frame checked(format, std::move(outline));
}

void lend_dma_picture(Lender& lender, const DmaPicture& picture, Lease& lease) {
    picture.require_linear();
    std::map<const DmaObject*, CLBuffer> buffers;
    for (const auto& plane : picture.planes) {
        if (lease.access == Access::Write && !plane.object->writable())
            fail(ErrorCode::Unsupported, "the driver exports it read-only");
        const auto [entry, fresh] = buffers.try_emplace(plane.object.get());
        if (fresh) entry->second = open_object(lender, plane.object, lease);
        lease.planes.push_back({entry->second, plane.offset, plane.pitch});
    }
    if (lease.route == Route::Khronos) lease.ready = lender.queue()->barrier();
    if (lease.route == Route::Mapped) share_with_host(lender.queue(), mapped_planes(picture), lease);
    if (lease.route != Route::Copy) return;

    lender.stage(lease);
    if (lease.access == Access::Read)
        upload(*lender.queue(), mapped_planes(picture), lease);
    else
        lease.write_back = [queue = lender.queue(), host = mapped_planes(picture), &lease] {
            download(*queue, lease, host);
        };
}

}  // namespace clumen::interop

#include "modules/va/va_image.h"

#include <algorithm>

#include <clumen/base/text.h>

namespace clumen::interop {

VaImage::VaImage(VADisplay display, VASurfaceID surface) : display_(display) {
    check_va(vaDeriveImage(display, surface, &image_), "vaDeriveImage");
}

VaImage::VaImage(VADisplay display, const FrameFormat& format) : display_(display), format_(format) {
    // The driver's own entry has the masks and depth that it expects.
    std::vector<VAImageFormat> offered(vaMaxNumImageFormats(display));
    int count = 0;
    check_va(vaQueryImageFormats(display, offered.data(), &count), "vaQueryImageFormats");
    offered.resize(count);
    const auto found = std::ranges::find(offered, VaFormat::of(format.pixels).fourcc, &VAImageFormat::fourcc);
    if (found == offered.end())
        fail(ErrorCode::Unsupported, "the VA driver has no {} images", format.pixels.name());
    check_va(vaCreateImage(display, &*found, format.width, format.height, &image_), "vaCreateImage");
}

VaImage::~VaImage() {
    if (mapped_) vaUnmapBuffer(display_, image_.buf);
    vaDestroyImage(display_, image_.image_id);
}

bool VaImage::made_for(const FrameFormat& format) const {
    return format.pixels == format_.pixels && format.width == format_.width &&
           format.height == format_.height;
}

void VaImage::get(VASurfaceID surface) const {
    check_va(vaGetImage(display_, surface, 0, 0, format_.width, format_.height, image_.image_id),
             "vaGetImage");
}

void VaImage::put(VASurfaceID surface) const {
    check_va(vaPutImage(display_, surface, image_.image_id, 0, 0, format_.width, format_.height, 0, 0,
                        format_.width, format_.height),
             "vaPutImage");
    check_va(vaSyncSurface(display_, surface), "vaSyncSurface");
}

uint8_t* VaImage::map() {
    if (void* address = nullptr; !mapped_) {
        check_va(vaMapBuffer(display_, image_.buf, &address), "vaMapBuffer");
        mapped_ = address;
    }
    return static_cast<uint8_t*>(mapped_);
}

std::vector<HostPlane> VaImage::planes() {
    std::vector<HostPlane> found;
    found.reserve(image_.num_planes);
    for (unsigned i = 0; i < image_.num_planes; ++i)
        found.push_back({map() + image_.offsets[i], image_.pitches[i]});
    return found;
}

void VaImage::unmap() {
    if (std::exchange(mapped_, nullptr)) check_va(vaUnmapBuffer(display_, image_.buf), "vaUnmapBuffer");
}

}  // namespace clumen::interop

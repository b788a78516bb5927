// libva's errors and names for formats.
#pragma once

#include <va/va.h>

#include <clumen/image/pixel_format.h>

namespace clumen::interop {

/// Throws an `Error` that names `call` and the status, unless that is success.
void check_va(VAStatus status, std::string_view call);

inline VASurfaceAttrib integer_attribute(VASurfaceAttribType type, uint32_t value) {
    return {
        type, VA_SURFACE_ATTRIB_SETTABLE, {VAGenericValueTypeInteger, {.i = static_cast<int32_t>(value)}}};
}

inline VASurfaceAttrib pointer_attribute(VASurfaceAttribType type, void* value) {
    return {type, VA_SURFACE_ATTRIB_SETTABLE, {VAGenericValueTypePointer, {.p = value}}};
}

struct VaFormat {
    const char* name;
    uint32_t fourcc;
    uint32_t rt_format;
    uint32_t drm_format;
    /// The same bytes with no meaning to the alpha, if there is such a format.
    uint32_t opaque_fourcc = 0;

    /// Throws, with the choices, for a format that VA lacks.
    static const VaFormat& of(PixelFormat pixels);

    /// Throws `Unsupported` unless memory that is in `found` can be read as this.
    void require(uint32_t found) const;
};

}  // namespace clumen::interop

#include "modules/va/va_format.h"

#include <array>

#include <clumen/base/text.h>

namespace clumen::interop {
namespace {

constexpr uint32_t code(std::string_view letters) {
    return VA_FOURCC(letters[0], letters[1], letters[2], letters[3]);
}

std::string letters(uint32_t fourcc) {
    return {static_cast<char>(fourcc), static_cast<char>(fourcc >> 8), static_cast<char>(fourcc >> 16),
            static_cast<char>(fourcc >> 24)};
}

constexpr std::array formats{
    VaFormat{"nv12", VA_FOURCC_NV12, VA_RT_FORMAT_YUV420, code("NV12")},
    VaFormat{"nv21", VA_FOURCC_NV21, VA_RT_FORMAT_YUV420, code("NV21")},
    VaFormat{"p010", VA_FOURCC_P010, VA_RT_FORMAT_YUV420_10, code("P010")},
    VaFormat{"i420", VA_FOURCC_I420, VA_RT_FORMAT_YUV420, code("YU12")},
    VaFormat{"i422", VA_FOURCC_422H, VA_RT_FORMAT_YUV422, code("YU16")},
    VaFormat{"i444", VA_FOURCC_444P, VA_RT_FORMAT_YUV444, code("YU24")},
    VaFormat{"yuy2", VA_FOURCC_YUY2, VA_RT_FORMAT_YUV422, code("YUYV")},
    VaFormat{"uyvy", VA_FOURCC_UYVY, VA_RT_FORMAT_YUV422, code("UYVY")},
    VaFormat{"gray8", VA_FOURCC_Y800, VA_RT_FORMAT_YUV400, code("R8  ")},
    VaFormat{"rgba", VA_FOURCC_RGBA, VA_RT_FORMAT_RGB32, code("AB24"), VA_FOURCC_RGBX},
    VaFormat{"bgra", VA_FOURCC_BGRA, VA_RT_FORMAT_RGB32, code("AR24"), VA_FOURCC_BGRX},
};

}  // namespace

void check_va(VAStatus status, std::string_view call) {
    if (status != VA_STATUS_SUCCESS) fail(ErrorCode::Device, "{} failed: {}", call, vaErrorStr(status));
}

const VaFormat& VaFormat::of(PixelFormat pixels) {
    std::vector<std::string> names;
    for (const VaFormat& known : formats)
        if (pixels.name() == known.name) return known;
    names.reserve(formats.size());
    for (const VaFormat& known : formats) names.emplace_back(known.name);
    fail(ErrorCode::InvalidArgument, "a VA surface cannot hold {}; choose from {}", pixels.name(),
         join(names, ", "));
}

void VaFormat::require(uint32_t found) const {
    if (found != fourcc && (opaque_fourcc == 0 || found != opaque_fourcc))
        fail(ErrorCode::Unsupported, "the surface holds {}, not {}", letters(found), letters(fourcc));
}

}  // namespace clumen::interop

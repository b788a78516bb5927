#include <algorithm>
#include <array>
#include <string>

#include <clumen/base/text.h>
#include <clumen/image/pixel_format.h>

namespace clumen {

struct PixelFormat::Description {
    std::string name;
    std::string aliases;  ///< Separated by spaces.
    ColorModel model;
    SampleType type;
    int bits;
    std::vector<Component> components;
    Subsampling chroma{};
    int bit_shift = 0;
    BayerOrder order = BayerOrder::Rggb;
};

namespace {

using Description = PixelFormat::Description;
using enum ColorModel;
using enum SampleType;

constexpr std::array<std::string_view, 4> order_names{"rggb", "grbg", "gbrg", "bggr"};

/// V4L2's four-character codes, by `BayerOrder`. Those of packed formats differ only in letter case.
std::string_view bayer_fourcc(int order, int bits) {
    using Codes = std::array<std::string_view, 4>;
    if (bits == 8) return Codes{"rggb", "grbg", "gbrg", "ba81"}[order];
    if (bits == 10) return Codes{"rg10", "ba10", "gb10", "bg10"}[order];
    if (bits == 12) return Codes{"rg12", "ba12", "gb12", "bg12"}[order];
    if (bits == 14) return Codes{"rg14", "gr14", "gb14", "bg14"}[order];
    return Codes{"rg16", "gr16", "gb16", "byr2"}[order];
}

void add_bayer_formats(std::vector<Description>& formats, int order) {
    for (const int bits : {8, 10, 12, 14, 16}) {
        const std::string name = formatted("{}{}", order_names[order], bits);
        Description plain{
            name,   formatted("s{0} {0}le bayer_{0} bayer_{0}le {1}", name, bayer_fourcc(order, bits)),
            Mosaic, bits == 8 ? U8 : U16,
            bits,   {{}}};
        plain.order = static_cast<BayerOrder>(order);
        formats.push_back(plain);
        if (bits == 8 || bits == 16) continue;
        Description packed = plain;
        packed.name = name + "p";
        packed.aliases = formatted("s{0}p s{0}_csi2p {0}_csi2p", name);
        packed.type = Packed;
        formats.push_back(packed);
    }
}

std::vector<Description> describe_formats() {
    const std::vector<Component> planar{{0}, {1}, {2}};
    const std::vector<Component> semi_planar{{0}, {1, 0, 2}, {1, 1, 2}};
    const std::vector<Component> rgb{{0, 0, 3}, {0, 1, 3}, {0, 2, 3}};
    const std::vector<Component> rgba{{0, 0, 4}, {0, 1, 4}, {0, 2, 4}, {0, 3, 4}};
    // libcamera names RGB formats as DRM does, from the high byte of a little-endian word down.
    std::vector<Description> formats{
        {"nv12", "", Yuv, U8, 8, semi_planar, {1, 1}},
        {"nv21", "", Yuv, U8, 8, {{0}, {1, 1, 2}, {1, 0, 2}}, {1, 1}},
        {"nv16", "", Yuv, U8, 8, semi_planar, {1, 0}},
        {"i420", "yuv420p yuv420 yu12 iyuv", Yuv, U8, 8, planar, {1, 1}},
        {"i422", "yuv422p yuv422 422p y42b", Yuv, U8, 8, planar, {1, 0}},
        {"i444", "yuv444p yuv444 y444", Yuv, U8, 8, planar},
        {"i420p10", "yuv420p10 yuv420p10le i420_10le", Yuv, U16, 10, planar, {1, 1}},
        {"i422p10", "yuv422p10 yuv422p10le i422_10le", Yuv, U16, 10, planar, {1, 0}},
        {"i444p10", "yuv444p10 yuv444p10le y444_10le", Yuv, U16, 10, planar},
        {"yuy2", "yuyv yuyv422", Yuv, U8, 8, {{0, 0, 2}, {0, 1, 4}, {0, 3, 4}}, {1, 0}},
        {"uyvy", "uyvy422", Yuv, U8, 8, {{0, 1, 2}, {0, 0, 4}, {0, 2, 4}}, {1, 0}},
        {"p010", "p010le p010_10le", Yuv, U16, 10, semi_planar, {1, 1}, 6},
        {"gray8", "gray grey y8 r8", Gray, U8, 8, {{}}},
        {"gray10", "gray10le y10 r10", Gray, U16, 10, {{}}},
        {"gray12", "gray12le y12 r12", Gray, U16, 12, {{}}},
        {"gray16", "gray16le gray16_le y16 r16", Gray, U16, 16, {{}}},
        {"rgb", "rgb24 rgb3 bgr888", Rgb, U8, 8, rgb},
        {"bgr", "bgr24 bgr3 rgb888", Rgb, U8, 8, {{0, 2, 3}, {0, 1, 3}, {0, 0, 3}}},
        {"rgba", "rgba32 ab24 abgr8888", Rgb, U8, 8, rgba},
        {"bgra", "abgr32 ar24 argb8888", Rgb, U8, 8, {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}}},
        {"rgb48", "rgb48le bgr161616", Rgb, U16, 16, rgb},
        {"rgbaf32", "rgbaf32le", Rgb, F32, 32, rgba},
    };
    for (int order = 0; order < 4; ++order) add_bayer_formats(formats, order);
    return formats;
}

const std::vector<Description>& descriptions() {
    static const std::vector<Description> table = describe_formats();
    return table;
}

int round_up_shift(int value, int shift) {
    return (value + (1 << shift) - 1) >> shift;
}

}  // namespace

PixelFormat::PixelFormat(std::string_view name) {
    if (const auto found = find(name)) {
        *this = *found;
        return;
    }
    std::vector<std::string> names;
    for (const Description& description : descriptions()) names.push_back(description.name);
    fail(ErrorCode::InvalidArgument, "unknown pixel format '{}'; {}", name, suggest(name, names));
}

std::optional<PixelFormat> PixelFormat::find(std::string_view name) {
    constexpr std::string_view v4l2_prefix = "v4l2_pix_fmt_";
    std::string wanted = lowercase(trim(name));
    if (wanted.starts_with(v4l2_prefix)) wanted.erase(0, v4l2_prefix.size());
    if (wanted.empty()) return std::nullopt;
    for (const Description& description : descriptions()) {
        const auto aliases = split(description.aliases, ' ');
        if (description.name == wanted || std::ranges::count(aliases, wanted) > 0)
            return PixelFormat(&description);
    }
    return std::nullopt;
}

PixelFormat PixelFormat::bayer(BayerOrder order, int bits, bool packed) {
    return {formatted("{}{}{}", order_names[static_cast<size_t>(order)], bits, packed ? "p" : "")};
}

std::vector<PixelFormat> PixelFormat::all() {
    std::vector<PixelFormat> formats;
    for (const Description& description : descriptions()) formats.push_back(PixelFormat(&description));
    return formats;
}

std::string_view PixelFormat::name() const noexcept {
    return description_ ? std::string_view(description_->name) : "none";
}

ColorModel PixelFormat::model() const noexcept {
    return description_->model;
}

SampleType PixelFormat::sample_type() const noexcept {
    return description_->type;
}

int PixelFormat::bits() const noexcept {
    return description_->bits;
}

int PixelFormat::bit_shift() const noexcept {
    return description_->bit_shift;
}

BayerOrder PixelFormat::bayer_order() const noexcept {
    return description_->order;
}

bool PixelFormat::has_alpha() const noexcept {
    return components().size() == 4;
}

Subsampling PixelFormat::chroma_subsampling() const noexcept {
    return description_->chroma;
}

std::span<const Component> PixelFormat::components() const noexcept {
    return description_->components;
}

Subsampling PixelFormat::subsampling(int component) const noexcept {
    return component == 1 || component == 2 ? description_->chroma : Subsampling{};
}

int PixelFormat::plane_count() const noexcept {
    return std::ranges::max(components(), {}, &Component::plane).plane + 1;
}

size_t PixelFormat::row_bytes(int plane, int width) const noexcept {
    if (sample_type() == Packed) {
        const int group_shift = bits() == 12 ? 1 : 2;
        return static_cast<size_t>(round_up_shift(width, group_shift) << group_shift) * bits() / 8;
    }
    int samples = 0;
    for (int c = 0; const Component& component : components()) {
        const int count = round_up_shift(width, subsampling(c++).x);
        if (component.plane == plane) samples = std::max(samples, count * component.step);
    }
    return static_cast<size_t>(samples) * ((bits() + 7) / 8);
}

int PixelFormat::rows(int plane, int height) const noexcept {
    return plane == 0 ? height : round_up_shift(height, description_->chroma.y);
}

std::string to_string(ColorModel model) {
    constexpr std::array names{"Bayer", "gray", "YUV", "RGB"};
    return names.at(static_cast<size_t>(model));
}

}  // namespace clumen

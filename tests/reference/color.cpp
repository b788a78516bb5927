#include "tests/reference/color.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "tests/reference/curves.h"
#include "tests/reference/sensor.h"

namespace clumen::reference {
namespace {

using enum ColorModel;

/// How chroma is sampled along one axis.
struct Axis {
    bool halved = false;
    bool centred = false;
};

/// Output sample `i`, of a line whose samples are `at(j)`, in a picture `pixels` long.
template <typename Line>
double resample_line(Line at, int i, int pixels, Axis from, Axis to) {
    const auto taps = [&](int centre, double before, double middle, double after) {
        return before * at(centre - 1) + middle * at(centre) + after * at(centre + 1);
    };
    if (from.halved && to.halved && from.centred != to.centred)
        return to.centred ? taps(i, 0, 0.75, 0.25) : taps(i, 0.25, 0.75, 0);
    if (from.halved == to.halved) return at(i);
    if (to.halved && !to.centred) return taps(2 * i, 0.25, 0.5, 0.25);
    if (to.halved) return 2 * i + 1 == pixels ? at(2 * i) : taps(2 * i, 0, 0.5, 0.5);
    if (from.centred) return i % 2 ? taps(i / 2, 0, 0.75, 0.25) : taps(i / 2, 0.25, 0.75, 0);
    return i % 2 ? taps(i / 2, 0, 0.5, 0.5) : at(i / 2);
}

Image resample_chroma(Image image, Subsampling chroma, ChromaSiting siting) {
    const auto from = chroma_offsets(image.color.siting);
    const auto to = chroma_offsets(siting);
    for (Plane& plane : std::span(image.planes).subspan(1)) {
        plane = generate(subsampled(image.width(), chroma.x), plane.height, [&](int x, int y) {
            return resample_line([&](int i) { return plane(i, y); }, x, image.width(),
                                 {image.chroma.x != 0, from[0] != 0}, {chroma.x != 0, to[0] != 0});
        });
        plane = generate(plane.width, subsampled(image.height(), chroma.y), [&](int x, int y) {
            return resample_line([&](int i) { return plane(x, i); }, y, image.height(),
                                 {image.chroma.y != 0, from[1] != 0}, {chroma.y != 0, to[1] != 0});
        });
    }
    image.chroma = chroma;
    image.color.siting = siting;
    return image;
}

/// From the primaries' chromaticities, under D65.
Matrix xyz_from_rgb(Primaries primaries) {
    if (primaries != Primaries::Bt709 && primaries != Primaries::Bt2020)
        throw std::logic_error("the reference lacks these primaries");
    Matrix m = primaries == Primaries::Bt709 ? Matrix{0.640, 0.300, 0.150, 0.330, 0.600, 0.060}
                                             : Matrix{0.708, 0.170, 0.131, 0.292, 0.797, 0.046};
    for (int c = 0; c < 3; ++c) m[6 + c] = 1 - m[c] - m[3 + c];
    const Triple weights = multiply(invert(m), {0.3127 / 0.3290, 1, (1 - 0.3127 - 0.3290) / 0.3290});
    for (int i = 0; i < 9; ++i) m[i] *= weights[i % 3];
    return m;
}

Image convert_light(Image image, const Colorimetry& color) {
    if (image.color.primaries != color.primaries) {
        const Matrix to_xyz = xyz_from_rgb(image.color.primaries);
        image = with_transfer(to_rgb(std::move(image)), {Transfer::Linear});
        image = transform(transform(std::move(image), to_xyz), invert(xyz_from_rgb(color.primaries)));
    }
    if (image.model == Yuv && image.color.transfer != color.transfer) image = to_rgb(std::move(image));
    return with_transfer(std::move(image), color.transfer);
}

Image to_yuv(Image image, YuvMatrix matrix) {
    if (image.model == Yuv && image.color.matrix == matrix) return image;
    const bool clipped = image.model != Gray && image.origin != Yuv;
    image = to_rgb(std::move(image));
    if (clipped)
        image =
            map_samples(std::move(image), [](double v, int, int, int) { return std::clamp(v, 0.0, 1.0); });
    image.model = Yuv;
    return transform(std::move(image), yuv_from_rgb(matrix));
}

Image to_mosaic(const Image& rgb, const std::string& order) {
    Image mosaic{.model = Mosaic, .order = order};
    mosaic.planes.push_back(generate(
        rgb.width(), rgb.height(), [&](int x, int y) { return rgb.planes[mosaic.color_at(0, x, y)](x, y); }));
    return mosaic;
}

}  // namespace

YuvMatrix default_matrix(int height) {
    return height > 576 ? YuvMatrix::Bt709 : YuvMatrix::Bt601;
}

Matrix yuv_from_rgb(YuvMatrix matrix) {
    static const std::map<YuvMatrix, std::pair<double, double>> luma_weights{
        {YuvMatrix::Bt601, {0.299, 0.114}},
        {YuvMatrix::Bt709, {0.2126, 0.0722}},
        {YuvMatrix::Bt2020, {0.2627, 0.0593}}};
    const auto [r, b] = luma_weights.at(matrix);
    const double g = 1 - r - b;
    const double u = 2 * (1 - b);
    const double v = 2 * (1 - r);
    return {r, g, b, -r / u, -g / u, 0.5, 0.5, -g / v, -b / v};
}

Image transform(Image image, const Matrix& matrix) {
    std::vector<Plane>& planes = image.planes;
    for (size_t i = 0; i < planes[0].samples.size(); ++i) {
        const Triple result =
            multiply(matrix, {planes[0].samples[i], planes[1].samples[i], planes[2].samples[i]});
        for (int plane = 0; plane < 3; ++plane) planes[plane].samples[i] = result[plane];
    }
    return image;
}

std::array<double, 2> chroma_offsets(ChromaSiting siting) {
    using enum ChromaSiting;
    return {siting == Left || siting == TopLeft ? 0 : 0.5, siting == Top || siting == TopLeft ? 0 : 0.5};
}

Image to_rgb(Image image) {
    if (image.model == Mosaic) return demosaic(image, Demosaic::Malvar);
    if (image.model == Gray) image.planes.resize(3, Plane(image.planes.front()));
    if (image.model == Yuv) {
        const Colorimetry color = image.color;
        image = resample_chroma(std::move(image), {}, color.siting);
        image = transform(std::move(image), invert(yuv_from_rgb(color.matrix)));
    }
    image.model = Rgb;
    return image;
}

Image convert(Image image, const Layout& layout, const Colorimetry& color) {
    if (image.model == Mosaic && image.order != layout.order) image = to_rgb(std::move(image));
    image = convert_light(std::move(image), color);
    if (layout.model == Yuv)
        return resample_chroma(to_yuv(std::move(image), color.matrix), layout.chroma, color.siting);
    if (layout.model == Rgb) return to_rgb(std::move(image));
    if (layout.model == Mosaic)
        return image.model == Mosaic ? image : to_mosaic(to_rgb(std::move(image)), layout.order);
    const YuvMatrix matrix = default_matrix(image.height());
    if (image.model == Rgb) image = to_yuv(std::move(image), matrix);
    image.model = Gray;
    image.planes.resize(1);
    return image;
}

}  // namespace clumen::reference

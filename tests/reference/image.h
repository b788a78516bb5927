// Pictures in double precision. Everything in this folder follows docs/formats.md and docs/handlers.md as
// plainly as it can, and shares no table or arithmetic with the library, so that the two check each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <clumen/image/frame_format.h>

namespace clumen::reference {

/// Reflects `index` into 0..size-1 without repeating the edge, as often as it takes.
inline int mirror(int index, int size) {
    if (size == 1) return 0;
    while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
    return index;
}

struct Plane {
    int width = 0;
    int height = 0;
    std::vector<double> samples;

    /// Any position reads, mirrored.
    double operator()(int x, int y) const { return samples[mirror(y, height) * width + mirror(x, width)]; }
};

/// The plane whose samples are `sample(x, y)`, called row by row.
template <typename Function>
Plane generate(int width, int height, Function sample) {
    Plane plane{width, height};
    plane.samples.reserve(static_cast<size_t>(width) * height);
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) plane.samples.push_back(sample(x, y));
    return plane;
}

/// Black is 0 and white is 1; U and V run from -0.5 to 0.5.
struct Image {
    ColorModel model = ColorModel::Gray;
    /// One for a mosaic or gray; else Y, U and V, or R, G and B.
    std::vector<Plane> planes;
    std::optional<Plane> alpha;
    /// Of a mosaic: the colours of its top-left 2x2 block, such as "grbg".
    std::string order;
    Subsampling chroma;
    Colorimetry color;
    /// Of the frame that it came from.
    int bits = 8;
    ColorModel origin = ColorModel::Gray;

    int width() const { return planes.front().width; }
    int height() const { return planes.front().height; }

    /// 0, 1 or 2 for a red, green or blue sample of a mosaic or of RGB.
    int color_at(int plane, int x, int y) const {
        if (model != ColorModel::Mosaic) return plane;
        const char letter = order[(y & 1) * 2 + (x & 1)];
        return letter == 'g' ? 1 : 2 * (letter == 'b');
    }
};

/// Replaces each sample, but for alpha, with `function(sample, plane, x, y)`.
template <typename Function>
Image map_samples(Image image, Function function) {
    for (int index = 0; Plane & plane : image.planes) {
        plane = generate(plane.width, plane.height,
                         [&](int x, int y) { return function(plane(x, y), index, x, y); });
        ++index;
    }
    return image;
}

/// Samples along an axis of `size` pixels that is subsampled by `shift`.
inline int subsampled(int size, int shift) {
    return shift ? (size + 1) / 2 : size;
}

}  // namespace clumen::reference

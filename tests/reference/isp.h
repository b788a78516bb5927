// The stages of docs/isp.md that clean and finish a picture.
#pragma once

#include <array>
#include <functional>

#include "tests/reference/image.h"

namespace clumen::reference {

Image bad_pixel(const Image& mosaic, double threshold = 0.08);

/// `variance(value, colour)` is the noise model.
Image raw_denoise(const Image& mosaic, const std::function<double(double, int)>& variance, int radius);

/// The default curve, exactly; the handler's spline is close to it.
double tone(double light, double contrast = 0.45, double headroom = 0);

/// For red, yellow, green, cyan, blue and magenta.
using BySector = std::array<double, 6>;
Image hue(Image yuv, const BySector& saturation, const BySector& shift);

Image chroma_denoise(Image yuv, double sigma, int radius);

}  // namespace clumen::reference

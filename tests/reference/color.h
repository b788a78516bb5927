// The "Conversions" of docs/formats.md.
#pragma once

#include "tests/reference/layout.h"
#include "tests/reference/matrix.h"

namespace clumen::reference {

YuvMatrix default_matrix(int height);

/// From R, G and B to Y, U and V.
Matrix yuv_from_rgb(YuvMatrix matrix);

/// Multiplies each pixel of three planes of one size.
Image transform(Image image, const Matrix& matrix);

/// Pixels from the first that share a chroma sample to that sample, across and down: 0 or 0.5.
std::array<double, 2> chroma_offsets(ChromaSiting siting);

Image to_rgb(Image image);

/// What a pipeline's output does to `image`, short of coding it.
Image convert(Image image, const Layout& layout, const Colorimetry& color);

}  // namespace clumen::reference

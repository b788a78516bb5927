// The "Sensor" handlers of docs/handlers.md.
#pragma once

#include "tests/reference/image.h"
#include "tests/reference/matrix.h"

namespace clumen::reference {

enum class Demosaic { Bilinear, Malvar };

/// `levels` has one value, or one for each site. `white` is the greatest code unless given.
Image black_level(Image image, const std::vector<double>& levels, std::optional<double> white = {});

Image white_balance(Image image, const Triple& gains, bool clip_highlights = false);

Image demosaic(const Image& mosaic, Demosaic method);
Image color_matrix(Image image, const Matrix& matrix);
Image gamma(Image image, Transfer curve);

}  // namespace clumen::reference

// `denoise`, as docs/denoise.md describes it.
#pragma once

#include "tests/reference/image.h"

namespace clumen::reference {

/// `sigma` is in 8-bit codes. The image is taken to come straight from a frame of integers.
Image denoise(Image image, double sigma, bool best);

}  // namespace clumen::reference

// `demosaic method=directional` and `best`, as docs/isp.md gives them.
#pragma once

#include "tests/reference/image.h"

namespace clumen::reference {

Image demosaic_directionally(const Image& mosaic, bool best);

}  // namespace clumen::reference

#pragma once

#include "tests/reference/image.h"

namespace clumen::reference {

/// From linear light to a sample's value, and back.
double apply_curve(Transfer transfer, double light);
double remove_curve(Transfer transfer, double value);

/// The same light under another curve. Not for YUV.
Image with_transfer(Image image, Transfer transfer);

}  // namespace clumen::reference

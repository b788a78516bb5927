// The "Picture" handlers of docs/handlers.md.
#pragma once

#include "tests/reference/image.h"

namespace clumen::reference {

struct Adjustment {
    double brightness = 0;
    double contrast = 1;
    double saturation = 1;
    double hue = 0;  ///< Degrees.
};

Image adjust(Image image, const Adjustment& by);
Image blur(Image image, double sigma = 1);
Image sharpen(Image image, double amount = 0.5);

}  // namespace clumen::reference

#include "modules/calibration/gray_picture.h"

#include <algorithm>

namespace clumen::calibration {

double GrayPicture::at(lens::Vec2 place) const {
    const double x = std::fmin(std::fmax(place.x, 0), width - 1.001);
    const double y = std::fmin(std::fmax(place.y, 0), height - 1.001);
    const uint8_t* first = &codes[static_cast<size_t>(y) * width + static_cast<size_t>(x)];
    const double across = x - std::floor(x);
    return std::lerp(std::lerp(first[0], first[1], across), std::lerp(first[width], first[width + 1], across),
                     y - std::floor(y));
}

GrayPicture GrayPicture::shrunk(int factor) const {
    GrayPicture small{width / factor, height / factor};
    for (int y = 0; y < small.height; ++y)
        for (int x = 0; x < small.width; ++x) {
            int sum = factor * factor / 2;
            for (int i = 0; i < factor * factor; ++i)
                sum += codes[(y * factor + i / factor) * width + x * factor + i % factor];
            small.codes.push_back(sum / (factor * factor));
        }
    return small;
}

}  // namespace clumen::calibration

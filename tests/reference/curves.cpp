#include "tests/reference/curves.h"

#include <cmath>
#include <stdexcept>

namespace clumen::reference {
namespace {

double mirrored_power(double x, double exponent) {
    return std::copysign(std::pow(std::abs(x), exponent), x);
}

}  // namespace

// The constants are those of IEC 61966-2-1 and ITU-R BT.709.
double apply_curve(Transfer transfer, double light) {
    switch (transfer.curve) {
        case Transfer::Linear:
            return light;
        case Transfer::Srgb:
            return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
        case Transfer::Bt709:
            return light < 0.018 ? 4.5 * light : 1.099 * std::pow(light, 0.45) - 0.099;
        case Transfer::Power:
            return mirrored_power(light, 1 / transfer.gamma);
        default:
            throw std::logic_error("the reference lacks this curve");
    }
}

double remove_curve(Transfer transfer, double value) {
    switch (transfer.curve) {
        case Transfer::Srgb:
            return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        case Transfer::Bt709:
            return value < 0.081 ? value / 4.5 : std::pow((value + 0.099) / 1.099, 1 / 0.45);
        default:
            return apply_curve({transfer.curve, 1 / transfer.gamma}, value);
    }
}

Image with_transfer(Image image, Transfer transfer) {
    if (transfer == image.color.transfer) return image;
    for (Plane& plane : image.planes)
        for (double& sample : plane.samples)
            sample = apply_curve(transfer, remove_curve(image.color.transfer, sample));
    image.color.transfer = transfer;
    return image;
}

}  // namespace clumen::reference

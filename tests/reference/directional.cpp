#include "tests/reference/directional.h"

#include <array>
#include <cmath>

namespace clumen::reference {
namespace {

struct Step {
    int x;
    int y;
};

constexpr std::array<Step, 4> arms{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
using Four = std::array<double, 4>;

/// Green less the other colour, along rows or along columns.
Plane line_differences(const Image& mosaic, Step along, bool fitted) {
    return generate(mosaic.width(), mosaic.height(), [&](int x, int y) {
        const auto sample = [&](int i) { return mosaic.planes[0](x + i * along.x, y + i * along.y); };
        const auto own = [&](int i) { return i % 2 ? (sample(i - 1) + sample(i + 1)) / 2 : sample(i); };
        const auto other = [&](int i) { return i % 2 ? sample(i) : (sample(i - 1) + sample(i + 1)) / 2; };
        const auto laplacian = [](const auto& f, int i) { return 2 * f(i) - f(i - 2) - f(i + 2); };
        double product = 0.1;
        double energy = 0.1;
        for (int i = -2; fitted && i <= 2; ++i) {
            product += laplacian(own, i) * laplacian(other, i);
            energy += laplacian(own, i) * laplacian(own, i);
        }
        const double difference = own(0) - (other(0) + product / energy * laplacian(own, 0) / 4);
        return mosaic.color_at(0, x, y) == 1 ? difference : -difference;
    });
}

double trust(const Plane& line, Step along, int x, int y, int lines_aside) {
    double rough = 1e-4;
    for (int aside = -lines_aside; aside <= lines_aside; ++aside) {
        const auto at = [&](int i) {
            return line(x + i * along.x + aside * along.y, y + i * along.y + aside * along.x);
        };
        for (int i = -1; i <= 1; ++i) rough += std::abs(at(i + 1) - at(i - 1));
    }
    return 1 / (rough * rough);
}

template <typename Value>
double mean_over_arms(const Four& weights, Value value) {
    double sum = 0;
    double total = 0;
    for (size_t arm = 0; arm < 4; ++arm) {
        sum += weights[arm] * value(arms[arm]);
        total += weights[arm];
    }
    return sum / total;
}

}  // namespace

Image demosaic_directionally(const Image& mosaic, bool best) {
    const Plane& samples = mosaic.planes[0];
    const auto plane_of = [&](auto sample) { return generate(samples.width, samples.height, sample); };
    const std::array lines{line_differences(mosaic, {1, 0}, best), line_differences(mosaic, {0, 1}, best)};
    const auto weights = [&](int x, int y) {
        const int reach = best ? 2 : 1;
        Four four{};
        for (size_t arm = 0; arm < 4; ++arm)
            four[arm] =
                trust(lines[arm / 2], arms[arm | 1], x + reach * arms[arm].x, y + reach * arms[arm].y, best);
        return four;
    };

    const Plane first = plane_of([&](int x, int y) {
        return mean_over_arms(weights(x, y), [&](Step arm) {
            const Plane& line = lines[arm.y != 0];
            return (line(x, y) + line(x + arm.x, y + arm.y) + line(x + 2 * arm.x, y + 2 * arm.y)) / 3;
        });
    });
    const Plane own = !best ? first : plane_of([&](int x, int y) {
        const auto far = [&](const Plane& plane, Step arm) { return plane(x + 2 * arm.x, y + 2 * arm.y); };
        const double mean = mean_over_arms(weights(x, y), [&](Step arm) { return far(first, arm); });
        const double spread =
            mean_over_arms(weights(x, y), [&](Step arm) { return std::pow(far(first, arm) - mean, 2); });
        const double detail = 1e-9 + mean_over_arms({1, 1, 1, 1}, [&](Step arm) {
                                  return std::pow(far(samples, arm) - samples(x, y), 2);
                              });
        return std::lerp(first(x, y), mean, 1.1 * detail / (detail + 50 * spread) - 0.3);
    });
    const Plane green = plane_of(
        [&](int x, int y) { return samples(x, y) + (mosaic.color_at(0, x, y) == 1 ? 0 : own(x, y)); });

    const auto colour = [&](int wanted) {
        const Plane at_red_and_blue = plane_of([&](int x, int y) {
            const auto ring = [&](int a, int b) {
                return own(x - a, y - b) + own(x + a, y - b) + own(x - a, y + b) + own(x + a, y + b);
            };
            if (mosaic.color_at(0, x, y) == wanted) return own(x, y);
            return best ? (10 * ring(1, 1) - ring(1, 3) - ring(3, 1)) / 32 : ring(1, 1) / 4;
        });
        return plane_of([&](int x, int y) {
            if (mosaic.color_at(0, x, y) != 1) return green(x, y) - at_red_and_blue(x, y);
            const Four bilinear =
                mosaic.color_at(0, x + 1, y) == wanted ? Four{1, 1, 0, 0} : Four{0, 0, 1, 1};
            return green(x, y) - mean_over_arms(best ? weights(x, y) : bilinear, [&](Step arm) {
                       return at_red_and_blue(x + arm.x, y + arm.y);
                   });
        });
    };
    return {.model = ColorModel::Rgb,
            .planes = {colour(0), green, colour(2)},
            .color = mosaic.color,
            .bits = mosaic.bits,
            .origin = mosaic.origin};
}

}  // namespace clumen::reference

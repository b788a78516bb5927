// From a sensor's mosaic to `nv12`.
#include "bench/work/develop.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <clumen/base/text.h>
#include <clumen/pipeline/parameter.h>

#include "bench/peers/peers.h"
#include "tests/reference/enhance.h"
#include "tests/reference/frames.h"
#include "tests/reference/sensor.h"

namespace clumen::bench {
namespace {

constexpr double black = 64;
constexpr double white = 1023;
constexpr reference::Triple gains{1.9, 1, 1.6};
constexpr reference::Matrix matrix{1.6, -0.5, -0.1, -0.3, 1.5, -0.2, 0, -0.6, 1.6};

/// Coloured waves under a chequered shadow, with noise: smooth enough that any fair demosaic gives much the
/// same picture, and busy enough that no branch or table look-up is flattered.
Frame capture(Size size) {
    const auto [width, height] = size;
    std::minstd_rand random(1);
    std::uniform_real_distribution<double> noise(-4, 4);
    const auto code = [&](int x, int y) {
        const int color = x % 2 + y % 2;
        const double wave = 0.5 + 0.4 * std::sin(x / (23.0 + 9 * color) + y / (61.0 - 17 * color));
        const double light = (x / 96 + y / 96) % 2 ? 1 : 0.25;
        return black + (white - black) * wave * light / gains[color] + noise(random);
    };
    Frame frame = Frame::allocate({"rggb10", width, height});
    reference::write_codes({reference::generate(width, height, code)}, frame);
    return frame;
}

reference::Image develop(const Frame& mosaic, bool filtered) {
    using namespace reference;
    Image image = white_balance(black_level(decode(mosaic), {black}), gains);
    image = color_matrix(demosaic(image, Demosaic::Malvar), matrix);
    image = gamma(std::move(image), {Transfer::Srgb});
    return filtered ? sharpen(blur(std::move(image))) : image;
}

/// Black level, white balance, demosaic, matrix and sRGB curve; then perhaps `blur` and `sharpen`.
Workload basic_chain(Size size, bool filtered) {
    const Frame mosaic = capture(size);
    return {
        .pipeline = format(
            "black-level level={} ! white-balance r={} b={} ! demosaic method=malvar ! color-matrix m={} ! "
            "gamma curve=srgb{}",
            black, gains[0], gains[2], to_string(std::vector(matrix.begin(), matrix.end())),
            filtered ? " ! blur ! sharpen" : ""),
        .clip = {mosaic},
        .output = {"nv12"},
        .peers = {opencv_develop(mosaic, filtered), npp_develop(mosaic, filtered)},
        .ideal = [=] { return develop(mosaic, filtered); },
        .exact = true};
}

/// The whole `isp` with its control loops, on packed samples, beside peers that still do only the basic
/// chain.
Workload whole_isp(Size size, const char* quality) {
    Workload work = basic_chain(size, false);
    const Frame packed = Frame::allocate({"rggb10p", size.width, size.height});
    reference::write_codes(reference::read_codes(work.clip.front()), packed);
    work.pipeline = format("isp quality={} black-level.level={}", quality, black);
    work.clip = {packed};
    work.exact = false;
    return work;
}

}  // namespace

std::vector<Recipe> developing_recipes() {
    constexpr Size uhd{3840, 2160};
    std::vector<Recipe> list{{"basic", uhd, [](Size size) { return basic_chain(size, false); }},
                             {"filtered", uhd, [](Size size) { return basic_chain(size, true); }}};
    for (const char* quality : {"fast", "balanced", "best"})
        list.push_back(
            {format("isp-{}", quality), {1920, 1080}, [=](Size size) { return whole_isp(size, quality); }});
    return list;
}

std::array<std::array<float, 4>, 3> folded_matrix() {
    std::array<std::array<float, 4>, 3> rows{};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            const double factor = matrix[row * 3 + column] * gains[column] * 65535 / (white - black);
            rows[row][column] = static_cast<float>(factor);
            rows[row][3] -= static_cast<float>(factor * black);
        }
    }
    return rows;
}

}  // namespace clumen::bench

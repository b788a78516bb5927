#include "bench/workload.h"

#include <algorithm>
#include <cmath>
#include <random>

#include <clumen/base/text.h>
#include <clumen/pipeline/parameter.h>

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
Frame capture(int width, int height) {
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

}  // namespace

Workload Workload::named(const std::string& name, int width, int height) {
    const Frame input = capture(width, height);
    if (name != "basic" && name != "filtered") {
        const Frame packed = Frame::allocate({"rggb10p", width, height});
        reference::write_codes(reference::read_codes(input), packed);
        return {Kind::Isp, name, format("isp quality={} black-level.level={}", name, black), input, packed};
    }
    const Kind kind = name == "basic" ? Kind::Basic : Kind::Filtered;
    const std::string pipeline = format(
        "black-level level={} ! white-balance r={} b={} ! demosaic method=malvar ! color-matrix m={} ! "
        "gamma curve=srgb{}",
        black, gains[0], gains[2], to_string(std::vector(matrix.begin(), matrix.end())),
        kind == Kind::Filtered ? " ! blur ! sharpen" : "");
    return {kind, name, pipeline, input, input};
}

Workload Workload::with_stage(const std::string& handler) const {
    Workload longer = *this;
    if (kind == Kind::Isp) fail(ErrorCode::InvalidArgument, "--stage needs --work basic or filtered");
    longer.pipeline.insert(pipeline.find("gamma"), handler + " ! ");
    return longer;
}

reference::Image Workload::develop() const {
    using namespace reference;
    Image image = white_balance(black_level(decode(input), {black}), gains);
    image = color_matrix(demosaic(image, Demosaic::Malvar), matrix);
    image = gamma(std::move(image), {Transfer::Srgb});
    return kind == Kind::Filtered ? sharpen(blur(std::move(image))) : image;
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

size_t ring_length(const FrameFormat& input) {
    constexpr size_t past_any_cache = 256 << 20;
    return std::clamp<size_t>(past_any_cache / FrameLayout::of(input).bytes, 8, 256);
}

}  // namespace clumen::bench

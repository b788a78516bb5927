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
#include "tests/reference/isp.h"
#include "tests/reference/sensor.h"

namespace clumen::bench {
namespace {

/// What is done besides black level, white balance, demosaic, matrix and sRGB curve.
enum class Extras {
    None,
    Corrected,  ///< `bad-pixel` and `sharpen`.
    Filtered,   ///< `blur` and `sharpen`.
};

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
        return black_level + (white_level - black_level) * wave * light / gains[color] + noise(random);
    };
    Frame frame = Frame::allocate({"rggb10", width, height});
    reference::write_codes({reference::generate(width, height, code)}, frame);
    return frame;
}

reference::Image develop(const Frame& mosaic, Extras extras) {
    reference::Image image = reference::black_level(reference::decode(mosaic), {black_level});
    if (extras == Extras::Corrected) image = reference::bad_pixel(image);
    image =
        reference::demosaic(reference::white_balance(std::move(image), gains), reference::Demosaic::Malvar);
    image = reference::gamma(reference::color_matrix(std::move(image), color_matrix), {Transfer::Srgb});
    if (extras == Extras::Filtered) image = reference::blur(std::move(image));
    return extras == Extras::None ? image : reference::sharpen(std::move(image));
}

Workload basic_chain(Size size, Extras extras) {
    const Frame mosaic = capture(size);
    const bool corrected = extras == Extras::Corrected;
    const bool filtered = extras == Extras::Filtered;
    Workload work{
        .pipeline = formatted("black-level level={}{} ! white-balance r={} b={} ! demosaic method=malvar ! "
                              "color-matrix m={} ! gamma curve=srgb{}{}",
                              black_level, corrected ? " ! bad-pixel" : "", gains[0], gains[2],
                              to_string(std::vector(color_matrix.begin(), color_matrix.end())),
                              filtered ? " ! blur" : "", extras != Extras::None ? " ! sharpen" : ""),
        .clip = {mosaic},
        .output = {"nv12"},
        .ideal = [=] { return develop(mosaic, extras); },
        // bad-pixel decides on a threshold.
        .exact = !corrected};
    if (!corrected) work.peers = {opencv_develop(mosaic, filtered), npp_develop(mosaic, filtered)};
    if (!filtered) work.peers.push_back(halide_develop(corrected));
    return work;
}

/// The whole `isp` with its control loops, on packed samples, beside peers that still do only the basic
/// chain.
Workload whole_isp(Size size, const char* quality) {
    Workload work = basic_chain(size, Extras::None);
    const Frame packed = Frame::allocate({"rggb10p", size.width, size.height});
    reference::write_codes(reference::read_codes(work.clip.front()), packed);
    work.pipeline = formatted("isp quality={} black-level.level={}", quality, black_level);
    work.clip = {packed};
    // Halide alone reads the clip, and cannot unpack it.
    work.peers.pop_back();
    work.exact = false;
    return work;
}

Workload alone(Workload work, int streams = 1) {
    work.peers.clear();
    work.streams = streams;
    return work;
}

Workload overhead(Size size) {
    Workload work = alone(whole_isp(size, "balanced"));
    work.times_caller = true;
    return work;
}

}  // namespace

std::vector<Recipe> developing_recipes() {
    constexpr Size full_hd{1920, 1080};
    constexpr Size uhd{3840, 2160};
    const auto basic_alone = [](Size size) { return alone(basic_chain(size, Extras::None)); };
    std::vector<Recipe> list{
        {"basic", uhd, [](Size size) { return basic_chain(size, Extras::None); }},
        {"corrected", uhd, [](Size size) { return basic_chain(size, Extras::Corrected); }},
        {"filtered", uhd, [](Size size) { return basic_chain(size, Extras::Filtered); }},
        {"basic-720p", {1280, 720}, basic_alone},
        {"basic-8k", {7680, 4320}, basic_alone},
        {"streams", full_hd, [](Size size) { return alone(basic_chain(size, Extras::None), 8); }},
        {"overhead", {64, 64}, overhead}};
    for (const char* quality : {"fast", "balanced", "best"})
        list.push_back(
            {formatted("isp-{}", quality), full_hd, [=](Size size) { return whole_isp(size, quality); }});
    return list;
}

std::array<std::array<float, 4>, 3> folded_matrix() {
    std::array<std::array<float, 4>, 3> rows{};
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            const double factor =
                color_matrix[row * 3 + column] * gains[column] * 65535 / (white_level - black_level);
            rows[row][column] = static_cast<float>(factor);
            rows[row][3] -= static_cast<float>(factor * black_level);
        }
    }
    return rows;
}

}  // namespace clumen::bench

#include "tests/stabilize/film.h"

#include <algorithm>

namespace clumen::test {
namespace {

/// Chroma codes to a pixel. It is no simple ratio, so that rounding evens out over a patch.
constexpr double chroma_scale = 2.13;
constexpr int darkest = 200;

double value_noise(double x, double y, unsigned seed) {
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const auto eased = [](double t) { return t * t * (3 - 2 * t); };
    const auto across = [&](int row) {
        const double first = hashed(left, row, seed);
        return first + (hashed(left + 1, row, seed) - first) * eased(x - left);
    };
    const double above = across(top);
    return above + (across(top + 1) - above) * eased(y - top);
}

uint16_t* row_of(const Frame& frame, int plane, int y) {
    return reinterpret_cast<uint16_t*>(frame.row(plane, y));
}

}  // namespace

double texture(Vec2 place, unsigned seed) {
    const double x = place.x + 5000;
    const double y = place.y + 5000;
    return 0.5 * value_noise(x / 3.7, y / 3.7, seed) + 0.5 * value_noise(x / 13, y / 13, seed + 99);
}

Vec2 shake(int n, double pixels) {
    return Vec2{2 * hashed(n, 1, 7) - 1, 2 * hashed(n, 2, 7) - 1} * pixels;
}

Camera handheld(double pixels, Vec2 pan) {
    return [=](int n, Vec2 pixel) {
        const double roll = shake(n + 1000, pixels).x * 0.002;
        return pixel + Vec2{-pixel.y, pixel.x} * roll + shake(n, pixels) + pan * (n - 20);
    };
}

std::vector<Frame> film(int count, const Camera& camera, const Scenery& scenery) {
    const auto [width, height] = film_size;
    std::vector<Frame> frames;
    for (int n = 0; n < count; ++n) {
        Frame& frame = frames.emplace_back(Frame::allocate({"i444p10", width, height}));
        frame.timestamp = std::chrono::nanoseconds(n * 100'000'000LL / 3);
        for (int y = 0; y < height; ++y) {
            const std::array rows{row_of(frame, 0, y), row_of(frame, 1, y), row_of(frame, 2, y)};
            for (int x = 0; x < width; ++x) {
                const Vec2 pixel{x - 0.5 * (width - 1), y - 0.5 * (height - 1)};
                const Vec2 world = camera(n, pixel);
                const double noise = hashed(x, y, n);
                rows[0][x] = std::lround(
                    darkest + 600 * (scenery ? scenery(n, world, pixel) : texture(world)) + 4 * noise);
                rows[1][x] = std::lround(512 + chroma_scale * world.x + noise - 0.5);
                rows[2][x] = std::lround(512 + chroma_scale * world.y + noise - 0.5);
            }
        }
    }
    return frames;
}

Vec2 gaze(const Frame& frame, Vec2 place) {
    constexpr int side = 16;
    const int left = static_cast<int>(frame.format().width * (1 + place.x) - side) / 2;
    const int top = static_cast<int>(frame.format().height * (1 + place.y) - side) / 2;
    Vec2 sum;
    for (int y = top; y < top + side; ++y)
        for (int x = left; x < left + side; ++x)
            sum = sum + Vec2{row_of(frame, 1, y)[x] - 512.0, row_of(frame, 2, y)[x] - 512.0};
    return sum * (1 / chroma_scale / side / side);
}

double jitter(std::span<const Frame> frames) {
    double squares = 0;
    for (const Vec2 place : {Vec2{-0.5, -0.5}, {0.5, -0.5}, {-0.5, 0.5}, {0.5, 0.5}})
        for (size_t n = 2; n < frames.size(); ++n)
            squares += std::pow(
                length(gaze(frames[n], place) - gaze(frames[n - 1], place) * 2 + gaze(frames[n - 2], place)),
                2);
    return std::sqrt(squares / 4 / static_cast<double>(frames.size() - 2));
}

double kept(const Frame& result, const Frame& source) {
    const auto span = [](const Frame& frame) {
        return length(gaze(frame, {0.75, 0}) - gaze(frame, {-0.75, 0}));
    };
    return span(result) / span(source);
}

testing::AssertionResult no_empty_border(const std::vector<Frame>& frames) {
    for (size_t n = 0; n < frames.size(); ++n)
        for (int y = 0; y < frames[n].format().height; ++y)
            if (const uint16_t* row = row_of(frames[n], 0, y);
                *std::min_element(row, row + frames[n].format().width) < darkest / 2)
                return testing::AssertionFailure() << "frame " << n << " has black in row " << y;
    return testing::AssertionSuccess();
}

}  // namespace clumen::test

// Guesses what a headerless file holds when its length does not fit what the user said.
#include <algorithm>
#include <set>

#include <clumen/base/text.h>

#include "modules/io/headerless.h"

namespace clumen::io {
namespace {

/// The other formats of the same kind, nearest in depth first.
std::vector<PixelFormat> relatives(PixelFormat given) {
    std::vector<PixelFormat> formats = PixelFormat::all();
    std::erase_if(formats, [&](PixelFormat other) {
        return other == given || other.model() != given.model() || other.bayer_order() != given.bayer_order();
    });
    std::ranges::stable_sort(formats, {},
                             [&](PixelFormat other) { return std::abs(other.bits() - given.bits()); });
    return formats;
}

/// Many frames fit almost any length by chance, unless the length is many frames as given too.
bool fits(const FrameFormat& shape, size_t stride, uint64_t length, uint64_t most_frames) {
    const size_t bytes = FrameLayout::of(shape, stride).bytes;
    return length % bytes == 0 && length / bytes <= most_frames;
}

std::vector<size_t> aligned_strides(const FrameFormat& shape) {
    const size_t row = shape.pixels.row_bytes(0, shape.width);
    std::vector<size_t> strides;
    for (size_t step = 4; step <= 512; step *= 2) strides.push_back((row + step - 1) / step * step);
    return strides;
}

/// A padded stride that fits: whatever makes one frame, or the row aligned as drivers align it.
std::optional<size_t> padded_stride(const FrameFormat& shape, uint64_t length, uint64_t most_frames) {
    const size_t row = shape.pixels.row_bytes(0, shape.width);
    std::vector<size_t> strides = aligned_strides(shape);
    strides.insert(strides.begin(), length * row / FrameLayout::of(shape).bytes);
    for (const size_t stride : strides)
        if (stride > row && stride < row + 512 && fits(shape, stride, length, most_frames)) return stride;
    return std::nullopt;
}

}  // namespace

bool is_one_larger_frame(const FrameFormat& shape, uint64_t length) {
    const PixelFormat pixels = shape.pixels;
    if (pixels.sample_type() == SampleType::Packed &&
        fits({PixelFormat::bayer(pixels.bayer_order(), pixels.bits()), shape.width, shape.height}, 0, length,
             1))
        return true;
    return std::ranges::any_of(aligned_strides(shape),
                               [&](size_t stride) { return fits(shape, stride, length, 1); });
}

std::string likely_layouts(const FrameFormat& shape, size_t stride, uint64_t length) {
    constexpr size_t most_guesses = 3;
    const size_t frame_bytes = FrameLayout::of(shape, stride).bytes;
    const uint64_t most_frames = 2 * (length / frame_bytes) + 1;
    std::vector<std::string> guesses;

    if (stride != 0 && fits(shape, 0, length, most_frames)) guesses.emplace_back("no --stride");
    if (const auto padded = padded_stride(shape, length, most_frames))
        guesses.push_back(formatted("--stride {}", *padded));

    std::vector<std::string> padded_guesses;
    std::set<size_t> frame_sizes{FrameLayout::of(shape).bytes};
    for (const PixelFormat pixels : relatives(shape.pixels)) {
        const FrameFormat other{pixels, shape.width, shape.height};
        if (!frame_sizes.insert(FrameLayout::of(other).bytes).second) continue;
        if (fits(other, 0, length, most_frames))
            guesses.push_back(formatted("--format {}", pixels.name()));
        else if (const auto padded = padded_stride(other, length, 1))
            padded_guesses.push_back(formatted("--format {} --stride {}", pixels.name(), *padded));
    }
    if (guesses.empty()) guesses = padded_guesses;

    FrameFormat shorter = shape;
    shorter.height = static_cast<int>(std::min<uint64_t>(length, frame_bytes) * shape.height / frame_bytes);
    if (shorter.height >= min_frame_size && fits(shorter, stride, length, 1))
        guesses.push_back(formatted("--size {}x{}", shorter.width, shorter.height));

    guesses.resize(std::min(guesses.size(), most_guesses));
    return guesses.empty() ? "" : "; the length fits " + join(guesses, ", or ");
}

}  // namespace clumen::io

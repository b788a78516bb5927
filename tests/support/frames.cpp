#include "tests/support/frames.h"

#include <algorithm>
#include <random>

#include <clumen/base/text.h>

namespace clumen {

void PrintTo(const FrameFormat& frame, std::ostream* stream) {
    *stream << to_string(frame);
}

}  // namespace clumen

namespace clumen::test {
namespace {

constexpr uint8_t poison = 0xA5;
constexpr size_t margin = 256;

/// The tags that mean something for the format's model.
std::string all_tags(const FrameFormat& frame) {
    const Colorimetry& color = frame.color;
    std::string text = formatted("{}x{} {}, {} range, {} curve, {} primaries", frame.width, frame.height,
                                 frame.pixels.name(), to_string(color.range), to_string(color.transfer),
                                 to_string(color.primaries));
    const ref::Layout layout = ref::Layout::of(frame.pixels);
    if (layout.model == ColorModel::Yuv) text += formatted(", {} matrix", to_string(color.matrix));
    if (layout.chroma.x) text += formatted(", {} chroma", to_string(color.siting));
    return text;
}

testing::AssertionResult within(const Frame& actual, const ref::Codes& expected, Tolerance tolerance) {
    const int bits = ref::Layout::of(actual.format().pixels).bits;
    const double limit = tolerance.codes * (tolerance.at_own_depth || bits == 32 ? 1 : 1 << (bits - 8));
    const ref::Difference difference = ref::difference(actual, expected);
    if (difference.worst <= limit) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << formatted("in {}, {} (rms error {:.3g} codes)", to_string(actual.format()), difference.where,
                        difference.rms);
}

}  // namespace

Frame poisoned_frame(const FrameFormat& frame, int padding) {
    const ref::Layout layout = ref::Layout::of(frame.pixels);
    std::vector<FramePlane> planes;
    size_t end = margin + padding;
    for (int plane = 0; plane < std::ssize(layout.planes); ++plane) {
        planes.push_back({nullptr, end, layout.row_bytes(plane, frame.width) + padding});
        end += planes.back().pitch * layout.rows(plane, frame.height) + margin;
    }
    const Ref<Memory> memory = Memory::allocate(end);
    std::fill_n(memory->host(), memory->size(), poison);
    for (FramePlane& plane : planes) plane.memory = memory;
    return {frame, std::move(planes)};
}

testing::AssertionResult only_pixels_written(const Frame& poisoned) {
    const FrameFormat& frame = poisoned.format();
    const ref::Layout layout = ref::Layout::of(frame.pixels);
    const Memory& memory = *poisoned.planes()[0].memory;
    std::vector<uint8_t> bytes(memory.host(), memory.host() + memory.size());
    for (int index = 0; const FramePlane& plane : poisoned.planes()) {
        for (int y = 0; y < layout.rows(index, frame.height); ++y)
            std::fill_n(&bytes[plane.offset + y * plane.pitch], layout.row_bytes(index, frame.width), poison);
        ++index;
    }
    const auto stray = std::ranges::find_if(bytes, [](uint8_t byte) { return byte != poison; });
    if (stray == bytes.end()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << formatted(
               "byte {} was written, outside the pixels of {} from byte {} with pitch {}",
               stray - bytes.begin(), to_string(frame), poisoned.planes()[0].offset, poisoned.pitch());
}

Frame paint(const FrameFormat& frame, const std::function<double(int, int, int)>& code, int padding) {
    const ref::Layout layout = ref::Layout::of(frame.pixels);
    ref::Codes codes;
    for (const char channel : layout.channels()) {
        const auto [across, down] = layout.subsampling(channel);
        codes.push_back(
            ref::generate(ref::subsampled(frame.width, across), ref::subsampled(frame.height, down),
                          [&](int x, int y) { return code(static_cast<int>(codes.size()), x, y); }));
    }
    Frame painted = poisoned_frame(frame, padding);
    ref::write_codes(codes, painted);
    return painted;
}

Frame flat_frame(const FrameFormat& frame, const std::vector<double>& codes) {
    return paint(frame, [&](int channel, int, int) { return codes.at(channel); });
}

Frame random_frame(const FrameFormat& frame, unsigned seed, int padding) {
    const int bits = ref::Layout::of(frame.pixels).bits;
    std::mt19937 random(seed);
    const auto code = [&](int, int, int) -> double {
        return bits == 32 ? random() * 0x1p-32 : random() >> (32 - bits);
    };
    return paint(frame, code, padding);
}

ref::Image lit_scene(int width, int height, const std::array<double, 3>& light, unsigned seed) {
    const Frame noise = random_frame({"rgb48", width, height, {.transfer = {Transfer::Linear}}}, seed);
    return map_samples(ref::decode(noise), [&](double value, int plane, int, int) {
        return (0.2 + 0.6 * value) * light.at(plane);
    });
}

Frame to_frame(const ref::Image& image, const FrameFormat& wanted, int padding) {
    Frame frame = poisoned_frame(ref::output_format(image, wanted), padding);
    ref::write_codes(ref::encode(image, wanted), frame);
    return frame;
}

testing::AssertionResult matches(const Frame& actual, const ref::Image& expected, const FrameFormat& wanted,
                                 Tolerance tolerance) {
    const std::string is = all_tags(actual.format());
    const std::string should = all_tags(ref::output_format(expected, wanted));
    if (is != should) return testing::AssertionFailure() << "the frame is " << is << "; expected " << should;
    return within(actual, ref::encode(expected, wanted), tolerance);
}

testing::AssertionResult same_pixels(const Frame& actual, const Frame& expected, Tolerance tolerance) {
    if (actual.format().pixels != expected.format().pixels)
        return testing::AssertionFailure()
               << to_string(actual.format()) << " is not " << to_string(expected.format());
    return within(actual, ref::read_codes(expected), tolerance);
}

}  // namespace clumen::test

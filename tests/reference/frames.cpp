#include "tests/reference/frames.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

#include "tests/reference/color.h"

namespace clumen::reference {
namespace {

/// code = value * scale + zero
struct Coding {
    double scale = 1;
    double zero = 0;
};

Coding coding(int bits, Range range, char channel) {
    if (bits == 32) return {};
    const bool chroma = channel == 'U' || channel == 'V';
    const double m = 1 << (bits - 8);
    if (range == Range::Full || channel == 'A') return {256 * m - 1, chroma ? 128 * m : 0};
    return chroma ? Coding{224 * m, 128 * m} : Coding{219 * m, 16 * m};
}

template <typename Enum>
void fall_back(Enum& value, Enum fallback) {
    if (value == Enum{}) value = fallback;
}

Colorimetry with_defaults(Colorimetry color, ColorModel model, int height) {
    const bool yuv = model == ColorModel::Yuv;
    fall_back(color.range, yuv ? Range::Limited : Range::Full);
    fall_back(color.matrix, default_matrix(height));
    fall_back(color.siting, ChromaSiting::Center);
    fall_back(color.primaries,
              yuv && color.matrix == YuvMatrix::Bt2020 ? Primaries::Bt2020 : Primaries::Bt709);
    if (model == ColorModel::Mosaic) fall_back(color.transfer.curve, Transfer::Linear);
    fall_back(color.transfer.curve, yuv ? Transfer::Bt709 : Transfer::Srgb);
    return color;
}

}  // namespace

Image decode(const Frame& frame) {
    const Layout layout = Layout::of(frame.format().pixels);
    Image image{.model = layout.model,
                .planes = read_codes(frame),
                .order = layout.order,
                .chroma = layout.chroma,
                .color = with_defaults(frame.format().color, layout.model, frame.format().height),
                .bits = layout.bits,
                .origin = layout.model};
    for (size_t index = 0; const char channel : layout.channels()) {
        const auto [scale, zero] = coding(layout.bits, image.color.range, channel);
        for (double& sample : image.planes[index++].samples) sample = (sample - zero) / scale;
    }
    if (layout.channels().ends_with('A')) {
        image.alpha = std::move(image.planes.back());
        image.planes.pop_back();
    }
    return image;
}

FrameFormat output_format(const Image& image, const FrameFormat& wanted) {
    const ColorModel model = Layout::of(wanted.pixels).model;
    Colorimetry color = wanted.color;
    if (color.transfer.curve == Transfer::Unspecified) color.transfer = image.color.transfer;
    fall_back(color.primaries, image.color.primaries);
    if (model == image.origin) fall_back(color.range, image.color.range);
    if (model == ColorModel::Yuv && image.origin == model) {
        fall_back(color.matrix, image.color.matrix);
        fall_back(color.siting, image.color.siting);
    }
    return {wanted.pixels, image.width(), image.height(), with_defaults(color, model, image.height())};
}

Codes encode(const Image& image, const FrameFormat& wanted) {
    const Layout layout = Layout::of(wanted.pixels);
    const Colorimetry color = output_format(image, wanted).color;
    Codes codes = convert(image, layout, color).planes;
    if (layout.channels().ends_with('A'))
        codes.push_back(
            image.alpha.value_or(generate(image.width(), image.height(), [](int, int) { return 1; })));
    if (layout.bits == 32) return codes;
    for (size_t index = 0; const char channel : layout.channels()) {
        const auto [scale, zero] = coding(layout.bits, color.range, channel);
        for (double& sample : codes[index++].samples)
            sample = std::clamp(sample * scale + zero, 0.0, (1 << layout.bits) - 1.0);
    }
    return codes;
}

Difference difference(const Frame& actual, const Codes& expected) {
    const Layout layout = Layout::of(actual.format().pixels);
    const Codes found = read_codes(actual);
    Difference result;
    for (size_t index = 0; const char channel : layout.channels()) {
        const Plane& is = found[index];
        const Plane& should = expected.at(index++);
        if (is.width != should.width || is.height != should.height)
            return {INFINITY, INFINITY,
                    formatted("{} is {}x{}, not {}x{}", channel, is.width, is.height, should.width,
                              should.height)};
        double squares = 0;
        for (size_t i = 0; i < is.samples.size(); ++i) {
            if (std::isnan(should.samples[i])) continue;
            double error = std::abs(is.samples[i] - should.samples[i]) * (layout.bits == 32 ? 255 : 1);
            if (std::isnan(error)) error = INFINITY;
            squares += error * error;
            if (error <= result.worst) continue;
            result.worst = error;
            result.where = formatted("{} at ({}, {}) of {}x{} is {:.6g}, not {:.6g}", channel, i % is.width,
                                     i / is.width, is.width, is.height, is.samples[i], should.samples[i]);
        }
        result.rms = std::max(result.rms, std::sqrt(squares / is.samples.size()));
    }
    return result;
}

}  // namespace clumen::reference

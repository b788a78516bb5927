#include "tests/camera/rig.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>

namespace clumen::test {

std::string Rig::with_fake(const std::string& scene) {
    return formatted("export LD_PRELOAD='{}/tests/camera/.libs/fake-camera.so' FAKE_CAMERA='{}'; ",
                     build_folder().string(), scene);
}

io::InputOptions camera_options(std::vector<std::string> settings) {
    return {.camera = {.settings = std::move(settings)}};
}

int64_t number_of(const Frame& frame) {
    return std::llround(frame.metadata.at("camera.number").at(0));
}

testing::AssertionResult shows_pattern(const Frame& frame, int64_t number) {
    const FrameFormat& shape = frame.format();
    for (int plane = 0; plane < shape.pixels.plane_count(); ++plane)
        for (int y = 0; y < shape.pixels.rows(plane, shape.height); ++y)
            for (size_t x = 0; x < shape.pixels.row_bytes(plane, shape.width); ++x)
                if (frame.row(plane, y)[x] != fake::pattern(number, plane, x, y))
                    return testing::AssertionFailure() << formatted(
                               "frame {} differs at byte {} of row {} of plane {}", number, x, y, plane);
    return testing::AssertionSuccess();
}

int64_t truth_of(const Frame& frame, fake::Truth which) {
    const uint8_t* row = frame.data();
    if (frame.format().pixels.sample_type() == SampleType::Packed)
        return row[which] << 2 | (row[4] >> 2 * which & 3);
    return row[2L * which] | row[2L * which + 1] << 8;
}

SensorSettings true_settings(const Frame& frame) {
    const auto code = [&](fake::Truth which) { return static_cast<double>(truth_of(frame, which)); };
    return {code(fake::Lines) * fake::line_length / fake::pixel_rate, 256 / (256 - code(fake::GainCode)),
            code(fake::FocusCode) / 1000};
}

testing::AssertionResult recovers_from_dimming(const std::vector<Frame>& frames, size_t dimmed) {
    std::vector<int> luma(frames.size());
    std::ranges::transform(frames, luma.begin(), [](const Frame& frame) { return frame.row(0, 24)[32]; });
    const int before = luma.at(dimmed - 1);
    // Through the sRGB curve, 2 codes are 4% of the light.
    const auto is_back = [&](int code) { return std::abs(code - before) <= 2; };
    const std::span after = std::span(luma).subspan(dimmed);
    if (before > 90 && before < 160 && after[0] < before / 2 && std::ranges::max(after) <= before + 2 &&
        std::ranges::all_of(after.last(after.size() / 3), is_back))
        return testing::AssertionSuccess();
    auto failure = testing::AssertionFailure() << "the luma goes";
    for (const int code : luma) failure << " " << code;
    return failure;
}

testing::AssertionResult same_settings(const SensorSettings& actual, const SensorSettings& expected) {
    const auto text = [](const SensorSettings& settings) {
        return formatted("{:.6g} s, gain {:.6g}, focus {:.6g}", settings.exposure.value_or(NAN),
                         settings.gain.value_or(NAN), settings.focus.value_or(NAN));
    };
    if (text(actual) == text(expected)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << text(actual) << " instead of " << text(expected);
}

}  // namespace clumen::test

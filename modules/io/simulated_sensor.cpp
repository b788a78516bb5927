#include "modules/io/simulated_sensor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <clumen/base/text.h>

#include "modules/io/test_scene.h"

namespace clumen::io {
namespace {

std::array<double, 9> inverse(const std::array<double, 9>& m) {
    const auto at = [&](int row, int column) { return m[row % 3 * 3 + column % 3]; };
    std::array<double, 9> result{};
    for (int row = 0; row < 3; ++row)
        for (int column = 0; column < 3; ++column)
            result[column * 3 + row] = at(row + 1, column + 1) * at(row + 2, column + 2) -
                                       at(row + 1, column + 2) * at(row + 2, column + 1);
    const double determinant = m[0] * result[0] + m[1] * result[3] + m[2] * result[6];
    for (double& value : result) value /= determinant;
    return result;
}

/// Nearly normal, with unit variance: the sum of the four quarters of a hash. It depends on `key` alone, so
/// any frame can be made without those before it.
float noise(uint64_t key) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    for (int round = 0; round < 3; ++round) {
        key *= golden_ratio;
        key ^= key >> 32;
    }
    int sum = 0;
    for (int quarter = 0; quarter < 4; ++quarter) sum += static_cast<uint16_t>(key >> (16 * quarter));
    return static_cast<float>(sum - 2 * UINT16_MAX) * (std::sqrt(3.0f) / UINT16_MAX);
}

/// `codes` is padded to whole groups of packed samples.
void store_row(const std::vector<uint16_t>& codes, const FrameFormat& shape, uint8_t* row) {
    const size_t row_bytes = shape.pixels.row_bytes(0, shape.width);
    if (shape.pixels.sample_type() == SampleType::U16) {
        std::memcpy(row, codes.data(), row_bytes);
        return;
    }
    // A group is the high byte of each sample, then their low bits, the first sample's lowest.
    const int low_bits = shape.pixels.bits() - 8;
    const int group = low_bits == 0 ? 1 : 8 / std::gcd(low_bits, 8);
    const uint16_t* code = codes.data();
    for (const uint8_t* end = row + row_bytes; row < end;) {
        uint32_t low = 0;
        for (int i = 0; i < group; ++i, ++code) {
            *row++ = *code >> low_bits;
            low |= (*code & ((1 << low_bits) - 1)) << (i * low_bits);
        }
        for (int bit = 0; bit < group * low_bits; bit += 8) *row++ = low >> bit;
    }
}

FrameFormat mode_of(const InputOptions& options) {
    FrameFormat mode{options.pixels ? options.pixels : PixelFormat("rggb10"), 1920, 1080};
    if (options.width != 0) {
        mode.width = options.width;
        mode.height = options.height;
    }
    if (mode.pixels.model() != ColorModel::Mosaic)
        fail(ErrorCode::InvalidArgument,
             "the simulated sensor gives Bayer formats, such as rggb10, and not {}", mode.pixels.name());
    FrameLayout::of(mode, options.stride);  // Throws on a stride that is too short.
    return mode;
}

}  // namespace

SimulatedSensor::SimulatedSensor(const InputOptions& options, const SensorModel& model)
    : model_(model), stride_(options.stride) {
    info_.format = mode_of(options);
    info_.endless = true;
    const double codes = 1 << info_.format.pixels.bits();
    const double black = std::round(codes * model.black_level);
    black_code_ = static_cast<float>(black);
    white_code_ = static_cast<float>(codes - 1);
    const auto [red, green, blue] = model.illuminant;
    info_.format.sensor = {std::array{black, black, black, black}, white_code_,
                           std::array{green / red, 1.0, green / blue}, model.color_matrix};
}

void SimulatedSensor::render_scene() {
    const FrameFormat& mode = info_.format;
    const TestScene scene(mode.width, mode.height);
    const std::array<double, 9> to_camera = inverse(model_.color_matrix);
    const int red_site = static_cast<int>(mode.pixels.bayer_order());
    light_.reserve(static_cast<size_t>(mode.width) * mode.height);
    for (int y = 0; y < mode.height; ++y) {
        for (int x = 0; x < mode.width; ++x) {
            const int channel = ((x ^ red_site) & 1) + ((y ^ red_site >> 1) & 1);
            const Rgb color = scene.color(x, y);
            const double response =
                std::inner_product(color.begin(), color.end(), &to_camera[channel * 3], 0.0);
            light_.push_back(static_cast<float>(std::max(response, 0.0) * model_.illuminant[channel]));
        }
    }
}

std::optional<Frame> SimulatedSensor::read() {
    if (light_.empty()) render_scene();
    const FrameFormat& mode = info_.format;
    const auto shot_variance = static_cast<float>(1 / model_.full_well);
    const auto read_variance = static_cast<float>(std::pow(model_.read_noise / model_.full_well, 2));
    Frame frame = blank_frame(mode, stride_);
    std::vector<uint16_t> codes(mode.width + 3);
    uint64_t key = (model_.seed << 52) + frame_number_++ * light_.size();
    const float* light = light_.data();
    for (int y = 0; y < mode.height; ++y) {
        for (int x = 0; x < mode.width; ++x, ++light) {
            const float signal = *light + noise(key++) * std::sqrt(*light * shot_variance + read_variance);
            const float code = black_code_ + signal * (white_code_ - black_code_);
            codes[x] = static_cast<uint16_t>(std::clamp(code + 0.5f, 0.0f, white_code_));
        }
        store_row(codes, mode, frame.row(0, y));
    }
    return frame;
}

bool SimulatedSensor::skip() {
    ++frame_number_;
    return true;
}

}  // namespace clumen::io

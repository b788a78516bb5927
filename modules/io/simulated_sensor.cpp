#include "modules/io/simulated_sensor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <mutex>
#include <numeric>

#include <clumen/base/text.h>
#include <clumen/image/color_math.h>

#include "modules/control/delayed_controls.h"
#include "modules/io/test_scene.h"

namespace clumen::io {
namespace {

uint64_t hash(uint64_t key) {
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    for (int round = 0; round < 3; ++round) {
        key *= golden_ratio;
        key ^= key >> 32;
    }
    return key;
}

/// Nearly normal, with unit variance: the sum of the four quarters of a hash. It depends on `key` alone, so
/// any frame can be made without those before it.
float noise(uint64_t key) {
    key = hash(key);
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

/// Blurs each colour of a mosaic by `sigma` pixels, with a filter that decays exponentially both ways.
void defocus(std::vector<float>& mosaic, int width, int height, double sigma) {
    const double variance = sigma * sigma / 4;  // A colour's samples are two pixels apart.
    const auto keep = static_cast<float>(variance / (1 + variance + std::sqrt(1 + 2 * variance)));
    const auto smooth = [keep](float* line, ptrdiff_t length, ptrdiff_t step) {
        for (ptrdiff_t i = step; i < length; ++i) line[i] += keep * (line[i - step] - line[i]);
        for (ptrdiff_t i = length - 1 - step; i >= 0; --i) line[i] += keep * (line[i + step] - line[i]);
    };
    for (ptrdiff_t y = 0; y < height; ++y) smooth(mosaic.data() + y * width, width, 2);
    smooth(mosaic.data(), std::ssize(mosaic), ptrdiff_t{2} * width);
}

int channel_at(PixelFormat pixels, int x, int y) {
    const int red_site = static_cast<int>(pixels.bayer_order());
    return ((x ^ red_site) & 1) + ((y ^ red_site >> 1) & 1);
}

}  // namespace

/// The registers. Frames hold them, so they may outlive the sensor.
class SimulatedSensor::Controls : public SensorControl {
public:
    Controls(double frame_time, bool has_lens)
        : limits_{{line_time, 1}, {std::max(frame_time, line_time), 16}},
          delayed_({std::min(frame_time, SensorModel::usual_exposure), 1,
                    has_lens ? std::optional(0.0) : std::nullopt}) {
        if (has_lens) std::tie(limits_.least.focus, limits_.most.focus) = std::pair(0, 1);
    }

    SensorLimits limits() const override { return limits_; }

    void request(const SensorSettings& settings) override {
        const auto rounded = [&](std::optional<double> SensorSettings::*control, double step) {
            const auto [value, least, most] =
                std::array{settings.*control, limits_.least.*control, limits_.most.*control};
            return value && least && most
                       ? std::optional(std::clamp(std::round(*value / step) * step, *least, *most))
                       : std::nullopt;
        };
        const std::scoped_lock lock(mutex_);
        delayed_.request({rounded(&SensorSettings::exposure, line_time),
                          rounded(&SensorSettings::gain, 1.0 / 64),
                          rounded(&SensorSettings::focus, 1.0 / 1023)});
    }

    SensorSettings begin_frame(int64_t frame) {
        const std::scoped_lock lock(mutex_);
        delayed_.begin_frame(frame);
        return delayed_.settings_of(frame);
    }

private:
    /// Seconds. An exposure is a whole number of these.
    static constexpr double line_time = 10e-6;

    SensorLimits limits_;
    std::mutex mutex_;
    DelayedControls delayed_;
};

SimulatedSensor::SimulatedSensor(const InputOptions& options, SensorModel model)
    : model_(std::move(model)), stride_(options.stride) {
    info_.format = mode_of(options);
    info_.endless = true;
    info_.in_step = true;
    const Rational rate = options.rate.value_or(default_rate);
    frame_time_ = 1.0 * rate.den / rate.num;
    controls_ = make_ref<Controls>(frame_time_, model_.subject.has_value());
    const double codes = 1 << info_.format.pixels.bits();
    const double black = std::round(codes * model_.black_level);
    black_code_ = static_cast<float>(black);
    white_code_ = static_cast<float>(codes - 1);
    info_.format.sensor = {std::array{black, black, black, black}, white_code_, {}, model_.color_matrix};
}

SimulatedSensor::~SimulatedSensor() = default;

void SimulatedSensor::render_scene() {
    const FrameFormat& mode = info_.format;
    const TestScene scene(mode.width, mode.height);
    const std::array<double, 9> to_camera = Matrix3{model_.color_matrix}.inverse().m;
    scene_.reserve(static_cast<size_t>(mode.width) * mode.height);
    for (int y = 0; y < mode.height; ++y) {
        for (int x = 0; x < mode.width; ++x) {
            const Rgb color = scene.color(x, y);
            const double response = std::inner_product(color.begin(), color.end(),
                                                       &to_camera[channel_at(mode.pixels, x, y) * 3], 0.0);
            scene_.push_back(static_cast<float>(std::max(response, 0.0)));
        }
    }
}

const std::vector<float>& SimulatedSensor::image_through_lens(int64_t frame, std::optional<double> position) {
    if (scene_.empty()) render_scene();
    if (!position || !model_.subject) return scene_;
    const FrameFormat& mode = info_.format;
    const double sigma = std::abs(*position - model_.subject->at(frame)) * model_.greatest_blur * mode.height;
    if (std::exchange(blur_, sigma) != sigma) {
        blurred_ = scene_;
        defocus(blurred_, mode.width, mode.height, sigma);
    }
    return blurred_;
}

std::optional<bool> SimulatedSensor::stuck_at(int x, int y) const {
    const uint64_t draw = hash(~(model_.seed << 52) - (static_cast<uint64_t>(y) * info_.format.width + x));
    if (static_cast<double>(draw >> 32) >= model_.bad_pixels * 0x1p32) return std::nullopt;
    return (draw & 1) != 0;
}

std::optional<Frame> SimulatedSensor::read() {
    const FrameFormat& mode = info_.format;
    const int64_t number = frame_number_++;
    Frame frame = blank_frame(mode, stride_);
    frame.capture = {controls_->begin_frame(number), controls_};
    const double exposure = frame.capture.settings.exposure.value_or(0);
    const auto gain = static_cast<float>(frame.capture.settings.gain.value_or(1));
    const float* scene = image_through_lens(number, frame.capture.settings.focus).data();
    const std::array<double, 3> white = model_.white_at(model_.temperature.at(number));
    const double stops = model_.light.at(number);

    const auto shot_variance = static_cast<float>(1 / model_.full_well);
    const auto read_variance = static_cast<float>(std::pow(model_.read_noise / model_.full_well, 2));
    std::vector<uint16_t> codes(mode.width + 3);
    uint64_t key = (model_.seed << 52) + number * scene_.size();
    for (int y = 0; y < mode.height; ++y) {
        // The shutter rolls: rows are read out one after another, through nine tenths of the frame's time.
        const double read_at = (static_cast<double>(number) + 0.9 * y / mode.height) * frame_time_;
        const double gathered = std::exp2(stops) * model_.light_between(read_at - exposure, read_at);
        const std::array response{static_cast<float>(gathered * white[channel_at(mode.pixels, 0, y)]),
                                  static_cast<float>(gathered * white[channel_at(mode.pixels, 1, y)])};
        for (int x = 0; x < mode.width; ++x) {
            const float light = *scene++ * response[x & 1];
            const float signal =
                gain * (light + noise(key++) * std::sqrt(light * shot_variance + read_variance));
            const float code = black_code_ + signal * (white_code_ - black_code_);
            codes[x] = static_cast<uint16_t>(std::clamp(code + 0.5f, 0.0f, white_code_));
        }
        for (int x = 0; model_.bad_pixels > 0 && x < mode.width; ++x)
            if (const auto hot = stuck_at(x, y))
                codes[x] = static_cast<uint16_t>(*hot ? white_code_ : black_code_);
        store_row(codes, mode, frame.row(0, y));
    }
    return frame;
}

bool SimulatedSensor::skip() {
    controls_->begin_frame(frame_number_++);
    return true;
}

}  // namespace clumen::io

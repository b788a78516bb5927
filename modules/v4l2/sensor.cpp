#include "modules/v4l2/sensor.h"

#include <cmath>
#include <numeric>

#include <linux/v4l2-subdev.h>

#include <clumen/base/log.h>
#include <clumen/base/text.h>

#include "modules/v4l2/video_node.h"

namespace clumen::v4l2 {
namespace {

/// A sensor's rate is never round. Containers want small numbers, and users the one that they asked for.
Rational tidy_rate(double rate, std::optional<Rational> wanted) {
    const auto is_near = [&](double other) { return std::abs(rate / other - 1) < 1e-3; };
    if (wanted && is_near(to_double(*wanted))) return *wanted;
    const int hundredths = std::max(static_cast<int>(std::lround(rate * 100)), 1);
    const int common = std::gcd(hundredths, 100);
    return {hundredths / common, 100 / common};
}

}  // namespace

Sensor::Sensor(SensorParts parts, const Options& options, std::optional<Rational> rate,
               std::optional<Rational> wanted)
    : parts_(std::move(parts)), model_(SensorModel::of(parts_.name)), rate_(rate) {
    if (options.gain_law) model_.gain_law = options.gain_law;
    SensorDelays& delays = model_.delays;
    delays = {options.exposure_delay.value_or(delays.exposure), options.gain_delay.value_or(delays.gain),
              options.focus_delay.value_or(delays.focus)};
    // The blanking decides the exposure's range, so it comes first.
    settle_timing(options, wanted);
    add_exposure();
    add_gain();
    add_focus();
}

Sensor::~Sensor() {
    for (const Knob& knob : knobs_) {
        try {
            if (knob.restore) knob.automatic->set(*knob.restore);
        } catch (const Error&) {  // It has been unplugged.
        }
    }
}

std::optional<Control> Sensor::writable(uint32_t id) const {
    const auto control = Control::find(parts_.sensor, id);
    return control && control->is_writable() ? control : std::nullopt;
}

void Sensor::settle_timing(const Options& options, std::optional<Rational> wanted) {
    const auto pixel_rate = Control::find(parts_.sensor, V4L2_CID_PIXEL_RATE);
    const auto margin = Control::find(parts_.sensor, V4L2_CID_HBLANK);
    const auto idle_lines = Control::find(parts_.sensor, V4L2_CID_VBLANK);
    line_time_ = options.line_time;
    if (!line_time_ && pixel_rate && margin && pixel_rate->get() > 0)
        line_time_ =
            static_cast<double>(parts_.width + margin->get()) / static_cast<double>(pixel_rate->get());

    if (line_time_ && idle_lines) {
        if (wanted && !rate_ && idle_lines->is_writable())
            idle_lines->set(idle_lines->nearest(1 / (to_double(*wanted) * *line_time_) - parts_.height));
        const auto lines = static_cast<double>(idle_lines->get());
        blanking_ = std::chrono::duration<double>(lines * *line_time_);
        if (!rate_) rate_ = tidy_rate(1 / ((parts_.height + lines) * *line_time_), wanted);
    } else if (!rate_) {
        v4l2_subdev_frame_interval timing{};
        if (wanted) timing.interval = interval_of(*wanted);
        if ((wanted && parts_.sensor->ask(VIDIOC_SUBDEV_S_FRAME_INTERVAL, &timing)) ||
            parts_.sensor->ask(VIDIOC_SUBDEV_G_FRAME_INTERVAL, &timing))
            rate_ = rate_of(timing.interval);
    }
}

void Sensor::add_exposure() {
    constexpr double absolute_unit = 100e-6;
    const auto absolute = writable(V4L2_CID_EXPOSURE_ABSOLUTE);
    const auto control = absolute ? absolute : writable(V4L2_CID_EXPOSURE);
    const std::optional<double> unit = absolute ? absolute_unit : line_time_;
    if (control && !unit)
        unknowns_.emplace_back(
            "line time is unknown, so its exposure is left alone; state it with the camera "
            "option line-time=MICROSECONDS");
    if (!control || !unit) return;
    knobs_.push_back({&SensorSettings::exposure, *control, [unit](double code) { return code * *unit; },
                      [unit](double seconds) { return seconds / *unit; }, writable(V4L2_CID_EXPOSURE_AUTO),
                      V4L2_EXPOSURE_MANUAL});
}

void Sensor::add_gain() {
    const auto analogue = writable(V4L2_CID_ANALOGUE_GAIN);
    const auto control = analogue ? analogue : writable(V4L2_CID_GAIN);
    if (control && !model_.gain_law)
        unknowns_.emplace_back(
            "gain law is unknown, so its gain is left alone; state it with the camera option "
            "gain-law=linear:N, reciprocal:N or db:STEP");
    if (!control || !model_.gain_law) return;
    const GainLaw law = *model_.gain_law;
    const double most = law.factor(static_cast<double>(control->most()));
    if (!std::isfinite(most) || most < 1)
        fail(ErrorCode::InvalidArgument,
             "the gain law does not fit {}: its greatest code, {}, would be a gain of {:.3g}", parts_.name,
             control->most(), most);
    knobs_.push_back({&SensorSettings::gain, *control, [law](double code) { return law.factor(code); },
                      [law](double factor) { return law.code(std::max(factor, 1.0)); },
                      writable(V4L2_CID_AUTOGAIN)});
}

void Sensor::add_focus() {
    const std::shared_ptr<const Node>& lens = parts_.lens ? parts_.lens : parts_.sensor;
    const auto control = Control::find(lens, V4L2_CID_FOCUS_ABSOLUTE);
    if (!control || !control->is_writable() || control->least() == control->most()) return;
    const auto far = static_cast<double>(control->least());
    const double travel = static_cast<double>(control->most()) - far;
    knobs_.push_back({&SensorSettings::focus, *control, [=](double code) { return (code - far) / travel; },
                      [=](double place) { return far + place * travel; },
                      Control::find(lens, V4L2_CID_FOCUS_AUTO)});
}

void Sensor::warn_of_unknowns() const {
    for (const std::string& unknown : unknowns_)
        log(LogLevel::Warning, formatted("{}'s {}", parts_.name, unknown));
}

SensorLimits Sensor::limits() const {
    SensorLimits limits;
    for (const Knob& knob : knobs_) {
        limits.least.*knob.setting = knob.to_value(static_cast<double>(knob.control.least()));
        limits.most.*knob.setting = knob.to_value(static_cast<double>(knob.control.most()));
    }
    // A gain under 1 would clip below white, and a USB camera would slow down for a long exposure.
    if (limits.least.gain) limits.least.gain = std::max(*limits.least.gain, 1.0);
    if (limits.most.exposure && rate_)
        limits.most.exposure =
            std::clamp(1 / to_double(*rate_), *limits.least.exposure, *limits.most.exposure);
    return limits;
}

SensorSettings Sensor::read() const {
    SensorSettings settings;
    for (const Knob& knob : knobs_)
        if (!knob.is_automatic())
            settings.*knob.setting = knob.to_value(static_cast<double>(knob.control.get()));
    return settings;
}

void Sensor::Knob::take_over() {
    if (!is_automatic()) return;
    restore = automatic->get();
    automatic->set(manual);
}

void Sensor::take_over_exposure() {
    for (Knob& knob : knobs_)
        if (knob.setting != &SensorSettings::focus) knob.take_over();
}

SensorSettings Sensor::write(const SensorSettings& settings) {
    SensorSettings taken;
    for (Knob& knob : knobs_) {
        const std::optional<double> value = settings.*knob.setting;
        if (!value) continue;
        const int64_t code = knob.control.nearest(knob.to_code(*value));
        try {
            if (!knob.written) knob.take_over();
            // Each write is a slow exchange on an I2C or USB bus.
            if (code != knob.written) knob.written = knob.control.set(code);
            taken.*knob.setting = knob.to_value(static_cast<double>(*knob.written));
        } catch (const Error& error) {
            if (!std::exchange(knob.warned, true)) log(LogLevel::Warning, error.what());
        }
    }
    return taken;
}

}  // namespace clumen::v4l2

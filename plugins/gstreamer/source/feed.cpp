#include "plugins/gstreamer/source/feed.h"

#include <algorithm>

#include "modules/io/simulated_sensor.h"

namespace clumen::gst {
namespace {

class CameraFeed : public Feed {
public:
    CameraFeed(const std::string& path, const v4l2::Options& options) : camera_(path, options) {}

    std::vector<v4l2::Mode> modes() const override { return camera_.modes(); }
    v4l2::Choice choose(const v4l2::ModeRequest& request) const override { return camera_.choose(request); }

    Setup configure(const v4l2::ModeRequest& request) override {
        camera_.configure(request);
        return {camera_.format(), camera_.rate(), camera_.is_interlaced(),
                std::max(camera_.options().buffers - 2, 1)};
    }

    std::optional<v4l2::Shot> next(const std::stop_token& stop) override {
        if (!camera_.is_running()) camera_.start(camera_.options().memory == v4l2::MemoryKind::DmaBuf);
        return camera_.next(stop);
    }

    Frame view(const v4l2::Shot& shot) const override { return camera_.view(shot); }
    void rest() override { camera_.stop(); }

private:
    v4l2::Camera camera_;
};

/// Paced as a camera is, but it waits for a slow pipeline instead of dropping frames.
class SimulatedFeed : public Feed {
public:
    explicit SimulatedFeed(std::string device)
        : device_(std::move(device)), model_(io::SensorModel::parse(device_.substr(4))) {}

    std::vector<v4l2::Mode> modes() const override {
        std::vector<v4l2::Mode> all;
        for (const v4l2::Encoding& encoding : v4l2::encodings())
            if (encoding.is_bayer())
                all.push_back({&encoding, {16, 16}, {max_frame_size, max_frame_size}, {2, 2}});
        return all;
    }

    v4l2::Choice choose(const v4l2::ModeRequest& request) const override {
        return choose_mode(modes(), request, {v4l2::find_encoding(V4L2_PIX_FMT_SRGGB10), {1920, 1080}},
                           device_);
    }

    Setup configure(const v4l2::ModeRequest& request) override {
        const v4l2::Choice choice = choose(request);
        const Rational rate = request.rate.value_or(io::default_rate);
        sensor_ = std::make_unique<io::SimulatedSensor>(
            io::InputOptions{choice.encoding->pixels, choice.size.width, choice.size.height, 0, {}, rate},
            model_);
        period_ = Clock::duration(std::chrono::seconds(rate.den)) / rate.num;
        return {sensor_->info().format, rate};
    }

    std::optional<v4l2::Shot> next(const std::stop_token& stop) override {
        due_ = std::max(due_ + period_, Clock::now());
        std::mutex unshared;
        std::unique_lock lock(unshared);
        std::condition_variable_any().wait_until(lock, stop, due_, [] { return false; });
        if (stop.stop_requested()) return std::nullopt;
        latest_ = *sensor_->read();
        const Ref<Memory>& memory = latest_.planes()[0].memory;
        return v4l2::Shot{
            {{.memory = memory, .end = memory->size()}}, number_++, due_.time_since_epoch(), latest_.capture};
    }

    Frame view(const v4l2::Shot& /*shot*/) const override { return latest_; }
    void rest() override {}

private:
    using Clock = std::chrono::steady_clock;

    std::string device_;
    io::SensorModel model_;
    std::unique_ptr<io::Reader> sensor_;
    Clock::duration period_{};
    Clock::time_point due_;
    Frame latest_;
    int64_t number_ = 0;
};

}  // namespace

std::unique_ptr<Feed> open_feed(const std::string& device, const v4l2::Options& options) {
    if (device.starts_with("sim:")) return std::make_unique<SimulatedFeed>(device);
    return std::make_unique<CameraFeed>(device, options);
}

}  // namespace clumen::gst

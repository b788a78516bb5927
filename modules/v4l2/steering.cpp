#include "modules/v4l2/steering.h"

#include <cmath>
#include <thread>

#include <linux/videodev2.h>
#include <sys/ioctl.h>

namespace clumen::v4l2 {

void Mailbox::request(const SensorSettings& settings) {
    const std::scoped_lock lock(mutex_);
    for (const auto control : {&SensorSettings::exposure, &SensorSettings::gain, &SensorSettings::focus})
        if (const auto value = settings.*control; value && std::isfinite(*value)) requested_.*control = value;
}

SensorSettings Mailbox::collect() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requested_, {});
}

Steering::Steering(Sensor& sensor, const std::vector<std::shared_ptr<const Node>>& heralds)
    : sensor_(sensor), delayed_(sensor.read(), sensor.model().delays) {
    const SensorLimits limits = sensor.limits();
    if (limits.most == SensorSettings{}) return;
    mailbox_ = make_ref<Mailbox>(limits);
    v4l2_event_subscription starts{.type = V4L2_EVENT_FRAME_SYNC};
    for (const auto& node : heralds)
        if (!herald_ && node->ask(VIDIOC_SUBSCRIBE_EVENT, &starts)) herald_ = node;
}

Steering::~Steering() {
    v4l2_event_subscription starts{.type = V4L2_EVENT_FRAME_SYNC};
    if (herald_) ioctl(herald(), VIDIOC_UNSUBSCRIBE_EVENT, &starts);
}

std::optional<uint32_t> Steering::take_start() {
    std::optional<uint32_t> last;
    for (v4l2_event event{}; herald_ && herald_->ask(VIDIOC_DQEVENT, &event);)
        if (event.type == V4L2_EVENT_FRAME_SYNC) last = event.u.frame_sync.frame_sequence;
    hears_starts_ |= last.has_value();
    return last;
}

void Steering::begin_frame(int64_t frame, std::chrono::duration<double> wait) {
    if (!mailbox_ || frame <= begun_) return;
    begun_ = frame;
    delayed_.request(mailbox_->collect());
    delayed_.begin_frame(frame, [&](const SensorSettings& due) {
        std::this_thread::sleep_for(wait);
        return sensor_.write(due);
    });
}

Capture Steering::capture_of(int64_t frame) const {
    return {delayed_.settings_of(frame), mailbox_};
}

}  // namespace clumen::v4l2

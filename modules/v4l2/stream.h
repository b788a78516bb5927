#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <thread>

#include <clumen/image/frame.h>

#include "modules/v4l2/buffers.h"
#include "modules/v4l2/steering.h"

namespace clumen::v4l2 {

/// Frames that never reached the caller.
struct Drops {
    /// The driver skipped them.
    int64_t lost = 0;
    /// They came with an error, or short.
    int64_t damaged = 0;
    /// The caller came for them too late.
    int64_t late = 0;

    int64_t total() const { return lost + damaged + late; }
    Drops& operator+=(const Drops& more);
};

/// A full buffer, and how it was taken.
struct Shot {
    std::vector<Payload> planes;
    /// Counts every frame that the sensor made.
    int64_t number = 0;
    /// On the monotonic clock.
    std::chrono::nanoseconds time{};
    Capture capture;
    /// Since the shot before.
    Drops drops;

    /// For a plane of a frame that views this shot.
    int dma_buf_of(const FramePlane& plane) const;
};

/// "camera.number", "camera.time" in seconds, and "camera.dropped", which is `so_far`.
Metadata metadata_of(const Shot& shot, const Drops& so_far);

/// A camera that is running. A thread of its own serves the driver and the sensor on time, whatever the
/// caller is doing.
class Stream {
public:
    struct Setup {
        const VideoNode& video;
        Sensor& sensor;
        /// The nodes that may tell when a frame starts.
        std::vector<std::shared_ptr<const Node>> heralds;
        int buffers;
        bool exported;
        /// For each plane of a buffer; less is a damaged frame.
        std::vector<size_t> least_bytes;
        std::chrono::duration<double> timeout;
    };

    explicit Stream(Setup setup);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    ~Stream();

    /// Waits for the oldest shot that is left. It is a copy if the caller holds so many that the driver would
    /// run short. Nothing once `stop` is requested. Throws, after the last good shot, if the camera has
    /// failed.
    std::optional<Shot> next(const std::stop_token& stop);

private:
    void serve() noexcept;
    /// False when it is time to end.
    bool await_driver() const;
    /// Returns whether there were any.
    bool collect_buffers();
    void accept(Filled filled);
    int64_t number_of(uint32_t sequence) const;
    Shot copy_of(Shot shot);

    const Setup setup_;
    Steering steering_;
    /// The last frame that the driver gave, by its count and by ours, which does not wrap.
    uint32_t last_sequence_ = UINT32_MAX;
    int64_t last_number_ = -1;
    std::chrono::nanoseconds last_time_{};
    /// For copies; the caller's thread alone uses them.
    std::vector<Ref<Memory>> spares_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    Buffers buffers_;
    std::deque<Shot> ready_;
    /// Since the newest shot.
    Drops drops_;
    std::exception_ptr failure_;

    Descriptor ending_;
    std::thread thread_;
};

}  // namespace clumen::v4l2

// Capture through Video4Linux2. docs/cameras.md describes it.
#pragma once

#include "modules/v4l2/media_graph.h"
#include "modules/v4l2/stream.h"

namespace clumen::v4l2 {

/// Open it, `configure`, `start`, and take shots, all from one thread at a time. Frames may outlive it.
class Camera {
public:
    /// Changes nothing on the device, so a camera that is in use can still be asked for its modes.
    Camera(const std::string& path, Options options);

    const VideoNode& video() const { return *video_; }
    const Options& options() const { return options_; }
    /// Nothing for a camera that is all in its video node, as on USB.
    const std::optional<Route>& route() const { return route_; }
    const std::vector<Mode>& modes() const { return modes_; }
    /// The mode that `configure` would set.
    Choice choose(const ModeRequest& request) const;

    /// Stops the camera, if it is running.
    void configure(const ModeRequest& request);
    const Encoding& encoding() const { return *encoding_; }
    /// For MJPEG, only the size.
    const FrameFormat& format() const { return format_; }
    std::optional<Rational> rate() const { return sensor_->rate(); }
    bool is_interlaced() const { return V4L2_FIELD_HAS_BOTH(shape_.field); }

    /// With `exported`, shots come with their dma-bufs.
    void start(bool exported = false);
    void stop() { stream_.reset(); }
    bool is_running() const { return stream_.has_value(); }
    /// See `Stream::next`.
    std::optional<Shot> next(const std::stop_token& stop) { return stream_->next(stop); }

    /// The shot's memory as a frame, with no time or capture. Not for MJPEG.
    Frame view(const Shot& shot) const;

private:
    SensorParts find_parts() const;
    void lay_out_planes();

    std::shared_ptr<const VideoNode> video_;
    Options options_;
    std::optional<Route> route_;
    std::vector<Mode> modes_;

    const Encoding* encoding_ = nullptr;
    v4l2_pix_format_mplane shape_{};
    FrameFormat format_;
    /// Offsets are from the start of the plane's payload.
    std::vector<PlaneLayout> planes_;
    std::vector<size_t> least_bytes_;
    std::optional<Sensor> sensor_;
    std::optional<Stream> stream_;
};

}  // namespace clumen::v4l2

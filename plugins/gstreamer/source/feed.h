// Where clumensrc gets its pictures: a camera, or the simulated sensor.
#pragma once

#include <stop_token>

#include "modules/v4l2/camera.h"
#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

class Feed {
public:
    /// What a mode has come to.
    struct Setup {
        /// With no pixel format, it is MJPEG.
        FrameFormat format;
        std::optional<Rational> rate;
        bool interlaced = false;
        /// How many frames can wait to be taken.
        int depth = 1;
    };

    virtual ~Feed() = default;

    virtual std::vector<v4l2::Mode> modes() const = 0;
    /// Throws, with the modes, if none fits.
    virtual v4l2::Choice choose(const v4l2::ModeRequest& request) const = 0;
    virtual Setup configure(const v4l2::ModeRequest& request) = 0;

    /// Starts the camera if need be, and waits. Nothing once `stop` is requested.
    virtual std::optional<v4l2::Shot> next(const std::stop_token& stop) = 0;
    virtual Frame view(const v4l2::Shot& shot) const = 0;
    /// Forgets the frames that wait, and rests until the next is asked for.
    virtual void rest() = 0;
};

std::unique_ptr<Feed> open_feed(const std::string& device, const v4l2::Options& options);

}  // namespace clumen::gst

// What a camera can give, and the choice among it. No device is needed.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <clumen/image/frame_format.h>

#include "modules/v4l2/encoding.h"

namespace clumen::v4l2 {

struct Size {
    int width = 0;
    int height = 0;
    bool operator==(const Size&) const = default;
};

/// An encoding at one size, or at a range of them.
struct Mode {
    const Encoding* encoding = nullptr;
    Size least;
    Size most;
    Size step{1, 1};
    /// Frames a second, fastest first. Empty if the driver does not say.
    std::vector<Rational> rates;
    /// Any rate from the last to the first will do.
    bool rates_are_range = false;

    bool has(Size size) const;
    bool has(Rational rate) const;
};

/// What the user asks for. Anything may be left out.
struct ModeRequest {
    PixelFormat pixels;
    /// An `Encoding::name`, for what `pixels` cannot say.
    std::string encoding;
    std::optional<Size> size;
    std::optional<Rational> rate;
    /// Whether MJPEG may be chosen without being asked for.
    bool takes_jpeg = true;
};

struct Choice {
    const Encoding* encoding = nullptr;
    Size size;
};

/// Keeps as much of `present` as the request allows, unless that makes a slide show. Throws, with the modes
/// of the camera at `path`, if none fits.
Choice choose_mode(std::span<const Mode> modes, const ModeRequest& request, const Choice& present,
                   const std::string& path);

/// A line for each encoding: "yuy2: 640x480 at 30 or 15, 1280x720 at 10".
std::vector<std::string> describe(std::span<const Mode> modes);

std::string to_string(Size size);
/// "30", "29.97".
std::string rate_text(Rational rate);
double to_double(Rational ratio);
/// Drivers round: 29.97 will do for 30.
bool is_about(Rational rate, Rational other);

}  // namespace clumen::v4l2

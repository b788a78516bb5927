#pragma once

#include <string>
#include <vector>

#include <clumen/image/colorimetry.h>
#include <clumen/image/pixel_format.h>

namespace clumen {

/// The least and greatest width and height of a frame.
inline constexpr int min_frame_size = 2;
inline constexpr int max_frame_size = 16384;

struct Rational {
    int num = 1;
    int den = 1;
    bool operator==(const Rational&) const = default;
};

/// How to turn stored pixels upright: mirror left and right if asked, then turn clockwise.
struct Orientation {
    int quarter_turns = 0;
    bool mirror = false;
    bool operator==(const Orientation&) const = default;
};

/// What is the same for all frames of a stream. Strides belong to each frame.
struct CLUMEN_API FrameFormat {
    PixelFormat pixels;
    int width = 0;
    int height = 0;
    Colorimetry color;
    Rational pixel_aspect;
    /// A pipeline turns its input upright first, so its output has none.
    Orientation orientation;
    SensorInfo sensor;

    /// Fills in unspecified colorimetry. YUV is limited range, BT.601 up to 576 rows and BT.709 above, with
    /// centred chroma. RGB and gray are full-range sRGB. Bayer data is linear.
    FrameFormat with_defaults() const;

    /// Throws unless there is a pixel format and the size is within the limits.
    void validate() const;

    bool operator==(const FrameFormat&) const = default;
};

/// "1920x1080 nv12 (bt709, limited)".
CLUMEN_API std::string to_string(const FrameFormat& frame);

struct PlaneLayout {
    size_t offset = 0;
    size_t pitch = 0;  ///< Bytes from one row to the next.
};

/// Planes one after another in a single block of memory, as in a headerless file.
struct CLUMEN_API FrameLayout {
    std::vector<PlaneLayout> planes;
    size_t bytes = 0;

    /// `stride` is the first plane's pitch, and the others follow in proportion. Zero means no padding.
    /// Throws if a row does not fit.
    static FrameLayout of(const FrameFormat& frame, size_t stride = 0);
};

}  // namespace clumen

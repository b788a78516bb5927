// Pixel formats, bus codes and colorimetry, between V4L2's terms and clumen's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <linux/videodev2.h>

#include <clumen/image/colorimetry.h>
#include <clumen/image/pixel_format.h>

namespace clumen::v4l2 {

/// One of V4L2's pixel formats.
struct Encoding {
    uint32_t fourcc = 0;
    /// As `--format` takes it: that of `pixels`, but with an "m" if each plane has its own buffer, or
    /// "mjpeg".
    std::string name;
    /// None for MJPEG.
    PixelFormat pixels;
    /// How a sensor sends it, if it is raw.
    uint32_t bus_code = 0;

    bool is_jpeg() const { return !pixels; }
    bool is_bayer() const { return pixels && pixels.model() == ColorModel::Mosaic; }
};

const std::vector<Encoding>& encodings();
/// Null for one that clumen cannot use.
const Encoding* find_encoding(uint32_t fourcc);
std::string fourcc_name(uint32_t fourcc);

/// As media-ctl takes it: "SRGGB10_1X10".
std::string bus_code_name(uint32_t code);
bool is_bayer_bus_code(uint32_t code);

/// With V4L2's rules for whatever the driver leaves at its default.
Colorimetry color_of(const v4l2_pix_format_mplane& shape, const Encoding& encoding);

}  // namespace clumen::v4l2

// Caps to clumen's frame formats, and back.
#pragma once

#include <optional>
#include <string>

#include <gst/video/video.h>

#include <clumen/image/frame_format.h>

#include "plugins/gstreamer/owned.h"

namespace clumen::gst {

/// What a caps feature says that buffers hold.
enum class MemoryKind { System, Va, DmaBuf };

/// One of GStreamer's pixel formats, in clumen's terms.
struct Spelling {
    /// The `format` field.
    std::string name;
    PixelFormat pixels;
    /// As RGBx, whose fourth byte means nothing.
    bool ignores_alpha = false;
    /// As YV12, whose V plane comes before U.
    bool swaps_chroma = false;

    bool is_bayer() const { return pixels.model() == ColorModel::Mosaic; }
    const char* media_type() const { return is_bayer() ? "video/x-bayer" : "video/x-raw"; }
    bool operator==(const Spelling&) const = default;
};

/// Those that this GStreamer knows. A format's plain spelling comes before its others.
const std::vector<Spelling>& spellings();
const Spelling* find_spelling(std::string_view name);
/// Null if GStreamer has no such format.
const Spelling* find_spelling(PixelFormat pixels);

/// Fixed caps, parsed.
struct VideoCaps {
    /// Throws unless they are fixed, and name a size and a format that clumen has.
    explicit VideoCaps(const GstCaps* caps);
    VideoCaps() = default;

    FrameFormat format;
    Spelling spelling;
    MemoryKind memory = MemoryKind::System;
    /// DRM's, from `drm-format`.
    uint64_t modifier = 0;
    /// Of a buffer with no `GstVideoMeta`, with the planes in GStreamer's order.
    FrameLayout layout;
    /// `GST_CLOCK_TIME_NONE` if the rate varies.
    GstClockTime frame_duration = GST_CLOCK_TIME_NONE;
};

/// `black-level`, in codes, is a field of clumen's own in Bayer caps. It is removed if `format` has none.
void write_black_level(GstStructure* fields, const FrameFormat& format);

/// In system memory, with no frame rate. Colour is tagged where `format` has any. Throws if GStreamer has no
/// such pixel format.
Owned<GstCaps> to_caps(const FrameFormat& format);

/// All that a filter takes on its sink pad, or gives on its source pad. System memory comes first.
Owned<GstCaps> supported_caps(GstPadDirection pad);

MemoryKind memory_kind(const GstCapsFeatures* features);

/// The strings that a field allows: none if it is missing.
std::vector<std::string> field_strings(const GstStructure* structure, const char* field);
void set_field_strings(GstStructure* structure, const char* field, const std::vector<std::string>& strings);

}  // namespace clumen::gst

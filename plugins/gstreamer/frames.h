// Buffers as frames, with no copy wherever the device allows.
#pragma once

#include "plugins/gstreamer/caps.h"
#include "plugins/gstreamer/device.h"

namespace clumen::gst {

/// How a buffer's pixels and the device meet.
struct Passage {
    /// "system", "device", or the name of an `interop::Route`.
    std::string route;
    /// What is copied, and why no better route was taken.
    std::string reason;

    bool operator==(const Passage&) const = default;
};

/// The part of a buffer that is its picture: what its crop meta says, or else the size in the caps.
struct Window {
    Window(GstBuffer* buffer, const VideoCaps& video);
    explicit Window(const FrameFormat& whole) : format(whole) {}

    /// A frame can only start on a whole chroma sample, Bayer block or packed group. So it starts at `x` and
    /// `y` and has this format, and the picture lies `margin_x` and `margin_y` further in.
    FrameFormat format;
    int x = 0;
    int y = 0;
    int margin_x = 0;
    int margin_y = 0;
};

struct LentFrame {
    Frame frame;
    Passage passage;
    /// Of an output: keeps the buffer mapped, and must go before the buffer is pushed.
    std::shared_ptr<void> mapping;
};

/// Lends buffers of one format to a pipeline on `device`. Each call throws if the buffer is too small for its
/// picture, or, with `require_zero_copy`, if a surface or dma-buf would be copied.
struct Lender {
    Ref<Device> device;
    VideoCaps video;
    /// A `GstVaDisplay` that can read tiled dma-bufs, or null.
    Owned<GstObject> display;
    bool require_zero_copy = false;

    /// The frame keeps a reference to `buffer` until the device is done with it.
    LentFrame input(GstBuffer* buffer, const Window& window) const;
    /// The frame keeps none, so that `buffer` stays writable.
    LentFrame output(GstBuffer* buffer) const;
};

}  // namespace clumen::gst

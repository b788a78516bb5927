// Drives the real plug-in, as GStreamer loads it.
#pragma once

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <clumen/base/text.h>
#include <clumen/clumen.h>

#include "plugins/gstreamer/owned.h"
#include "tests/layer/fixture.h"
#include "tests/support/frames.h"

namespace clumen::test {

using gst::Owned;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline constexpr GstClockTime period = 40 * GST_MSECOND;

/// Runs over the OpenCL layer, so a test fails if an element leaves an OpenCL object behind. GLib's warnings
/// and criticals abort.
class Elements : public Layered {
protected:
    void SetUp() override;
};

/// At 25 frames a second. `more` is further fields, each after a comma.
std::string raw_caps(const std::string& name, int width, int height, const std::string& more = "");

/// Laid out as GStreamer does by default for `caps`, and timed as frame `number`.
Owned<GstBuffer> to_buffer(const Frame& frame, const std::string& caps, int number = 0);
/// Takes over `buffer`, which holds the frame's one block of memory, and describes its layout.
Owned<GstBuffer> with_video_meta(GstBuffer* buffer, const Frame& frame, GstVideoFormat name);
void add_crop(GstBuffer* buffer, guint x, guint y, guint width, guint height);
/// A copy, read with GStreamer's own mapping.
Frame from_buffer(GstBuffer* buffer, GstCaps* caps, PixelFormat pixels);

/// What the library makes of one frame.
Frame expected(std::string_view description, const Frame& input, const FrameFormat& output = {});

/// `path` may name a child, as in "dn::sigma".
void set(void* element, const std::string& path, const std::string& text);
std::string get(void* element, const std::string& path);

/// A bin and its bus.
class Bin {
public:
    /// The first element of `description` is `it()`.
    explicit Bin(const std::string& description, bool is_pipeline = true);
    Bin(const Bin&) = delete;
    ~Bin();

    GstElement* native() const { return bin_.get(); }
    GstElement* element(const char* name) const;
    GstElement* it() const { return element("it"); }

    /// Plays until the stream ends. Returns the error that ended it, if one did.
    std::string play();
    /// Takes the messages of this type that have come so far.
    std::vector<Owned<GstMessage>> messages(GstMessageType type);
    /// The same, of errors or warnings.
    std::vector<std::string> texts(GstMessageType type);
    /// A field of the caps on a pad of `it()`.
    std::string field(const char* name, const char* pad = "src") const;

private:
    Owned<GstElement> bin_;
    Owned<GstBus> bus_;
    std::vector<Owned<GstMessage>> seen_;
};

/// A bin in a `GstHarness`.
class Rig : public Bin {
public:
    /// With no `input`, call `feed` before pushing. With no `output`, downstream takes anything.
    explicit Rig(const std::string& description, const std::string& input = gray_caps(),
                 const std::string& output = "");
    ~Rig() { gst_harness_teardown(harness); }

    static std::string gray_caps() { return raw_caps("GRAY8", 16, 8); }

    void feed(const std::string& caps);
    GstFlowReturn push(Owned<GstBuffer> buffer) const { return gst_harness_push(harness, buffer.release()); }
    /// Each is timed as the next frame.
    GstFlowReturn push(const Frame& frame) { return push(to_buffer(frame, caps_, pushed_++)); }
    GstFlowReturn push_gray(int code);
    void send(GstEvent* event) const { gst_harness_push_event(harness, event); }
    void flush();

    /// Waits for one.
    Owned<GstBuffer> pull() const { return Owned<GstBuffer>(gst_harness_pull(harness)); }
    Frame pull(PixelFormat pixels) const;
    /// The first byte of each buffer that has come out so far.
    std::vector<int> codes() const;

    /// Sends an allocation query, as upstream would.
    Owned<GstQuery> ask_allocation() const;
    /// Has downstream lend `pool`, and take `GstVideoMeta`.
    void lend(GstBufferPool* pool, GstAllocator* allocator = nullptr);

    GstHarness* harness;

private:
    std::string caps_;
    int pushed_ = 0;
    Owned<GstBufferPool> pool_;
    Owned<GstAllocator> allocator_;
};

}  // namespace clumen::test

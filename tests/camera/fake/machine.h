// A stand-in for the kernel's side of V4L2, written from its documentation and sharing no code with clumen.
// Linked in or preloaded, it hides the machine's own cameras and shows these:
//
//   /dev/video0  a USB webcam: single-planar YUYV and MJPEG, with its own exposure and focus control
//   /dev/video1  that webcam's metadata
//   /dev/video2  a CSI-2 receiver: multi-planar Bayer. /dev/media1 links it, through "csi" (v4l-subdev0), to
//                an imx219 (v4l-subdev1) with a lens (v4l-subdev2), or to an ov5647 (v4l-subdev3)
//   /dev/video3  an HDMI grabber: multi-planar NV12 and NV12M, at any even size
//
// The words of FAKE_CAMERA set the scene:
//
//   lose=N  damage=N  short=N      what becomes of frame N; each may be repeated
//   unplug=N  stall=N  fail=N      what happens in place of frame N
//   realtime       frames come on time, ready or not; otherwise at once, but only while 3 buffers are queued
//   buffers=N      the driver gives this many
//   wrap           sequence numbers wrap after 3 frames
//   jpeg=FILE      the MJPEG picture
//   dim=N          from frame N there is a sixteenth of the light
//   gain-delay=N   if not 1
//   sensor=NAME    the imx219's name
//   state=FILE     keeps the graph's links and formats from one process to the next
//   busy  forbidden  unlinked  mismatched  no-events  no-export  no-pixel-rate
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <linux/media.h>
#include <linux/v4l2-subdev.h>
#include <linux/videodev2.h>

namespace fake {

using Clock = std::chrono::steady_clock;

class Scene {
public:
    explicit Scene(const std::string& words);
    bool has(const std::string& key) const { return words_.contains(key); }
    bool has(const std::string& key, int64_t number) const;
    std::string text(const std::string& key, const std::string& otherwise) const;
    int64_t number(const std::string& key, int64_t otherwise) const;

private:
    std::multimap<std::string, std::string> words_;
};

struct Control {
    int64_t least;
    int64_t most;
    int64_t value;
    /// A write during frame N shows in frame N + delay.
    int64_t delay = 0;
    bool read_only = false;
    /// What each frame had, from that frame on.
    std::map<int64_t, int64_t> history{};
    int writes = 0;

    int64_t at(int64_t frame) const;
};

struct Machine;

/// A device file. `call` returns an errno.
struct Device {
    explicit Device(Machine& owner) : machine(owner) {}
    virtual ~Device() = default;
    virtual int call(unsigned request, void* argument, int descriptor);
    virtual void closed(int /*descriptor*/) {}
    int transfer(v4l2_ext_control& one, bool writing);

    Machine& machine;
    unsigned major = 81;
    unsigned minor = 0;
    std::map<uint32_t, Control> controls;
    /// The video node whose frames time the controls.
    struct Video* clock = nullptr;
};

struct Subdevice : Device {
    using Device::Device;
    int call(unsigned request, void* argument, int descriptor) override;

    std::vector<v4l2_mbus_framefmt> pads;
    bool is_sensor = false;
};

struct Media : Device {
    Media(Machine& owner, bool is_usb);
    int call(unsigned request, void* argument, int descriptor) override;
    /// The older calls, which media-ctl uses.
    int legacy_call(unsigned request, void* argument);

    /// Returns the entity's id. Its pads have those that follow.
    uint32_t add(const std::string& name, uint32_t function, const std::vector<uint32_t>& pad_flags,
                 const Device* file);
    void link(uint32_t source, uint32_t sink, uint32_t flags) {
        links.push_back({next_id++, source, sink, flags});
    }
    media_pad_desc describe_pad(uint32_t id) const;
    std::vector<media_link_desc> links_from(uint32_t entity) const;

    std::vector<media_v2_entity> entities;
    std::vector<media_v2_interface> interfaces;
    std::vector<media_v2_pad> pads;
    std::vector<media_v2_link> links;
    std::map<uint32_t, const Device*> files;
    uint32_t next_id = 1;
};

struct Video : Device {
    enum Kind { Webcam, Metadata, Receiver, Grabber };
    struct Plane {
        int memory;
        size_t bytes;
        uint32_t used = 0;
    };
    struct Buffer {
        std::vector<Plane> planes;
        v4l2_buffer done{};
    };

    Video(Machine& owner, Kind its_kind);
    ~Video() override { free_buffers(); }
    int call(unsigned request, void* argument, int descriptor) override;
    void closed(int descriptor) override;

    /// Takes the next step, if it is time for one: a frame starts, or ends. Returns poll's events.
    int advance();
    int64_t frame_under_way() const;

    int format_call(unsigned request, void* argument);
    int buffer_call(unsigned request, void* argument, int descriptor);
    void set_shape(uint32_t fourcc, uint32_t width, uint32_t height);
    int request_buffers(v4l2_requestbuffers& request, int descriptor);
    void describe(v4l2_buffer& out, uint32_t index) const;
    void free_buffers();
    void end_frame();
    void paint(Buffer& buffer) const;
    bool is_multi_planar() const { return kind == Receiver || kind == Grabber; }
    Clock::duration period() const;

    Kind kind;
    v4l2_pix_format_mplane shape{};
    uint32_t rate = 30;
    int holder = -1;
    std::vector<Buffer> buffers;
    std::deque<uint32_t> queued;
    std::deque<uint32_t> full;
    std::deque<uint32_t> events;
    bool streaming = false;
    bool subscribed = false;
    bool in_frame = false;
    /// The frame that is under way, or else next.
    int64_t frame = 0;
    Clock::time_point started;
    Clock::time_point last_end;
    /// Frames for which there was no buffer.
    int starved = 0;
    int exports = 0;
};

struct Machine {
    explicit Machine(const std::string& words);

    Video& video(int index) {
        return dynamic_cast<Video&>(*devices.at("/dev/video" + std::to_string(index)));
    }
    Subdevice& subdevice(int index) {
        return dynamic_cast<Subdevice&>(*devices.at("/dev/v4l-subdev" + std::to_string(index)));
    }

    /// Reads or writes the scene's `state`.
    void keep_state(bool writing);

    Scene scene;
    bool unplugged = false;
    std::map<std::string, std::unique_ptr<Device>> devices;
};

/// Holds the machine still, for a test in the same process to look at it.
struct Inspection {
    Inspection();
    Machine* operator->() const { return machine; }

    std::unique_lock<std::recursive_mutex> lock;
    Machine* machine;
};

/// Starts again with new devices. None may be open.
void reset(const std::string& words);
int open_files();

/// The byte at this place in a plane of a YUV frame.
constexpr uint8_t pattern(int64_t frame, int plane, size_t column, size_t row) {
    return static_cast<uint8_t>(frame * 7 + int64_t{plane} * 50 + column + 3 * row);
}

/// A raw frame is a flat grey above a black of 64, but its first samples tell the truth about it.
enum Truth { Number, Lines, GainCode, FocusCode };
/// Green codes for each line of exposure, at unit gain.
inline constexpr double light = 2;
inline constexpr int64_t pixel_rate = 30'000'000;
inline constexpr int64_t line_length = 1000;

}  // namespace fake

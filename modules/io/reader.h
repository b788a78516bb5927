#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include <clumen/image/frame_pool.h>

namespace clumen::io {

using Time = std::chrono::nanoseconds;

/// Frames a second, where neither the input nor the user says.
inline constexpr Rational default_rate{30, 1};

/// What the user says of a camera.
struct CameraOptions {
    /// A format that is no `PixelFormat`, such as "mjpeg".
    std::string encoding;
    std::string sensor;
    /// Each is "KEY=VALUE".
    std::vector<std::string> settings;
    /// The caller reads the pixels itself, so they must not be imported as dma-bufs.
    bool needs_host_memory = false;
};

/// What the user says of an input.
struct InputOptions {
    /// Describe headerless frames, or pick a camera's mode.
    PixelFormat pixels;
    int width = 0;
    int height = 0;
    size_t stride = 0;
    /// Overrides the input's tags, where specified.
    Colorimetry color;
    /// Frames a second, for input that has no rate.
    std::optional<Rational> rate;
    /// Ends a wait for more input.
    std::stop_token stop;
    CameraOptions camera;
};

/// What an input says of itself.
struct StreamInfo {
    /// Of the first frame. Later frames may differ.
    FrameFormat format;
    /// Frames a second; the mean, where they come unevenly.
    std::optional<Rational> rate;
    /// The unit of the frames' own timestamps, in seconds. Without it, frames have none.
    std::optional<Rational> time_base;
    Time first_timestamp{};
    /// Where it is known without reading them all. Containers may be wrong.
    std::optional<int64_t> frames;
    /// A camera, which has frames for as long as it is asked.
    bool endless = false;
    /// A real one, which runs until it is stopped and drops the frames that are not read in time.
    bool live = false;
    bool interlaced = false;
    bool has_audio = false;
    /// The files that are read; "-" for standard input.
    std::vector<std::string> files;
    /// Opening it again gives the same frames, as a pipe would not.
    bool repeatable = true;
    /// A frame depends on what the pipeline has asked of the source by the time that it is read, and the
    /// source can wait. So each is to be read only once the one before has been pushed.
    bool in_step = false;
};

/// A source of frames. Opening one needs no device, so that bad input is reported at once.
class Reader {
public:
    virtual ~Reader() = default;

    const StreamInfo& info() const { return info_; }

    /// From now on, frames that the reader fills itself are in the memory that this device reaches fastest.
    void use_device(Ref<CLContext> context) { context_ = std::move(context); }

    /// The next frame, or nothing at the end.
    virtual std::optional<Frame> read() = 0;
    /// Passes over a frame. False at the end.
    virtual bool skip() { return read().has_value(); }
    /// For frames with timestamps: may pass over any that come before `timestamp`.
    virtual void approach(Time /*timestamp*/) {}

protected:
    /// A frame to fill, laid out as `FrameLayout::of` says.
    Frame blank_frame(const FrameFormat& shape, size_t stride = 0);
    /// Null until `use_device`.
    const Ref<CLContext>& context() const { return context_; }

    StreamInfo info_;

private:
    Ref<CLContext> context_;
    Ref<FramePool> pool_;
};

/// Opens a file of any type that this build reads, a numbered sequence, a camera, "-" or "sim:".
std::unique_ptr<Reader> open_reader(const std::string& path, const InputOptions& options);

/// Blames the input called `name`, and not the user, for a format that is out of range.
void check_input_format(const FrameFormat& shape, const std::string& name);

}  // namespace clumen::io

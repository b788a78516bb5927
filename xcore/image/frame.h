#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <clumen/image/frame_format.h>
#include <clumen/image/memory.h>
#include <clumen/image/sensor_control.h>

namespace clumen {

/// Numbers that travel with a frame, by name. A pipeline passes on what it gets and adds what it finds.
using Metadata = std::map<std::string, std::vector<double>, std::less<>>;

/// One plane of a frame: rows `pitch` bytes apart, from `offset` in `memory`.
struct FramePlane {
    Ref<Memory> memory;
    size_t offset = 0;
    size_t pitch = 0;
};

/// One plane in the caller's memory.
struct HostPlane {
    void* data = nullptr;
    size_t pitch = 0;
};

/// A picture with its time and metadata. Copies share the pixels, and a frame may outlive its pipeline.
class CLUMEN_API Frame {
public:
    Frame() = default;
    /// Throws unless every plane fits its memory.
    Frame(const FrameFormat& format, std::vector<FramePlane> planes);
    /// Planes as `FrameLayout::of` lays them out.
    Frame(const FrameFormat& format, const Ref<Memory>& memory, size_t stride = 0);

    /// In ordinary host memory. A `FramePool` gives frames that reach a GPU faster.
    static Frame allocate(const FrameFormat& format, size_t stride = 0);

    /// Views the caller's planes, which stay valid while `owner` lives; see `Memory` for having none.
    static Frame wrap(const FrameFormat& format, std::span<const HostPlane> planes,
                      const std::shared_ptr<void>& owner = {});

    const FrameFormat& format() const noexcept { return format_; }
    std::span<const FramePlane> planes() const noexcept { return planes_; }
    size_t pitch(int plane = 0) const { return planes_.at(plane).pitch; }

    /// Throws for a frame in device memory.
    uint8_t* data(int plane = 0) const;
    uint8_t* row(int plane, int y) const { return data(plane) + y * pitch(plane); }

    /// Whether a plane of each lies in the same stretch of memory.
    bool overlaps(const Frame& other) const;

    explicit operator bool() const noexcept { return !planes_.empty(); }

    std::optional<std::chrono::nanoseconds> timestamp;
    std::optional<std::chrono::nanoseconds> duration;
    Metadata metadata;
    /// What a camera says of the frame. A pipeline passes it on.
    Capture capture;
    /// If set, the pixels are there only once this event has ended.
    CLEvent ready;

private:
    FrameFormat format_;
    std::vector<FramePlane> planes_;
};

}  // namespace clumen

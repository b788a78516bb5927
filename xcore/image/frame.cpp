#include <climits>

#include <clumen/base/text.h>
#include <clumen/image/frame.h>

namespace clumen {
namespace {

/// From a plane's first byte to its last: the last row has no padding.
size_t plane_span(const FrameFormat& frame, int plane, size_t pitch) {
    return pitch * (frame.pixels.rows(plane, frame.height) - 1) + frame.pixels.row_bytes(plane, frame.width);
}

void check_plane_count(const FrameFormat& frame, size_t count) {
    frame.validate();
    if (count != static_cast<size_t>(frame.pixels.plane_count()))
        fail(ErrorCode::InvalidArgument, "{} has {} planes, but {} were given", frame.pixels.name(),
             frame.pixels.plane_count(), count);
}

std::vector<FramePlane> lay_out(const FrameFormat& frame, const Ref<Memory>& memory, size_t stride) {
    std::vector<FramePlane> planes;
    for (const PlaneLayout& plane : FrameLayout::of(frame, stride).planes)
        planes.push_back({memory, plane.offset, plane.pitch});
    return planes;
}

}  // namespace

Frame::Frame(const FrameFormat& format, std::vector<FramePlane> planes)
    : format_(format), planes_(std::move(planes)) {
    check_plane_count(format, planes_.size());
    for (int index = 0; const FramePlane& plane : planes_) {
        const size_t row_bytes = format.pixels.row_bytes(index, format.width);
        if (!plane.memory) fail(ErrorCode::InvalidArgument, "plane {} of the frame has no memory", index);
        if (plane.pitch < row_bytes || plane.pitch > INT_MAX)
            fail(ErrorCode::InvalidArgument, "plane {} of {} has a pitch of {} bytes, but its rows take {}",
                 index, to_string(format), plane.pitch, row_bytes);
        const size_t span = plane_span(format, index, plane.pitch);
        if (plane.offset > plane.memory->size() || span > plane.memory->size() - plane.offset)
            fail(ErrorCode::InvalidArgument, "plane {} of {} ends at byte {}, but its memory has {}", index,
                 to_string(format), plane.offset + span, plane.memory->size());
        ++index;
    }
}

Frame::Frame(const FrameFormat& format, const Ref<Memory>& memory, size_t stride)
    : Frame(format, lay_out(format, memory, stride)) {}

Frame Frame::allocate(const FrameFormat& format, size_t stride) {
    return {format, Memory::allocate(FrameLayout::of(format, stride).bytes), stride};
}

Frame Frame::wrap(const FrameFormat& format, std::span<const HostPlane> planes,
                  const std::shared_ptr<void>& owner) {
    check_plane_count(format, planes.size());
    std::vector<FramePlane> wrapped;
    for (int index = 0; const HostPlane& plane : planes) {
        if (!plane.data) fail(ErrorCode::InvalidArgument, "plane {} of the frame is a null pointer", index);
        const size_t span = plane_span(format, index++, plane.pitch);
        wrapped.push_back({make_ref<Memory>(plane.data, span, owner), 0, plane.pitch});
    }
    return {format, std::move(wrapped)};
}

uint8_t* Frame::data(int plane) const {
    const FramePlane& where = planes_.at(plane);
    if (!where.memory->host())
        fail(ErrorCode::InvalidArgument, "the frame is in device memory, so it has no host address");
    return where.memory->host() + where.offset;
}

bool Frame::overlaps(const Frame& other) const {
    const auto extent = [](const Frame& frame, int index) {
        const FramePlane& plane = frame.planes_[index];
        const uintptr_t begin = reinterpret_cast<uintptr_t>(plane.memory->host()) + plane.offset;
        return std::pair(begin, begin + plane_span(frame.format_, index, plane.pitch));
    };
    for (int i = 0; i < std::ssize(planes_); ++i) {
        for (int j = 0; j < std::ssize(other.planes_); ++j) {
            const Memory& first = *planes_[i].memory;
            const Memory& second = *other.planes_[j].memory;
            const bool comparable = &first == &second || (first.host() && second.host());
            if (comparable && extent(*this, i).first < extent(other, j).second &&
                extent(other, j).first < extent(*this, i).second)
                return true;
        }
    }
    return false;
}

}  // namespace clumen

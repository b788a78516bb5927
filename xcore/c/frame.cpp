#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/c/frame.h>

using namespace clumen;
using namespace clumen::c;

namespace {

using Time = std::optional<std::chrono::nanoseconds>;

/// The C constants count as the C++ enumerations do, from 0 for unspecified.
template <auto Last, int LastInC>
decltype(Last) read_enum(int32_t value, std::string_view field) {
    static_assert(static_cast<int>(Last) == LastInC);
    if (value < 0 || value > LastInC)
        fail(ErrorCode::InvalidArgument, "a format's {} runs from 0 to {}, and {} was given", field, LastInC,
             value);
    return static_cast<decltype(Last)>(value);
}

Transfer read_transfer(const clumen_format& from) {
    const auto curve = read_enum<Transfer::Hlg, CLUMEN_TRANSFER_HLG>(from.transfer, "transfer");
    if (curve != Transfer::Power) return {curve};
    if (!std::isfinite(from.gamma) || from.gamma <= 0)
        fail(ErrorCode::InvalidArgument, "CLUMEN_TRANSFER_POWER needs a gamma above 0, not {}", from.gamma);
    return {curve, from.gamma};
}

Time read_time(int64_t time) {
    return time == CLUMEN_NO_TIME ? Time() : Time(time);
}

int64_t write_time(const Time& time) {
    return time ? time->count() : CLUMEN_NO_TIME;
}

bool has_plane(const clumen_frame* frame, size_t plane) {
    return frame && plane < frame->frame.planes().size();
}

/// Gives the caller's memory back when the last plane that views it goes.
struct Loan {
    void (*release)(void*) = nullptr;
    void* user = nullptr;

    ~Loan() {
        if (release) release(user);
    }
};

}  // namespace

FrameFormat c::read_format(const clumen_format* theirs, std::string_view name) {
    const clumen_format from = read_struct(theirs, name);
    return {
        .pixels = from.pixels ? PixelFormat(from.pixels) : PixelFormat(),
        .width = from.width,
        .height = from.height,
        .color = {read_enum<Primaries::DisplayP3, CLUMEN_PRIMARIES_DISPLAY_P3>(from.primaries, "primaries"),
                  read_transfer(from),
                  read_enum<YuvMatrix::Bt2020, CLUMEN_MATRIX_BT2020>(from.matrix, "matrix"),
                  read_enum<Range::Full, CLUMEN_RANGE_FULL>(from.range, "range"),
                  read_enum<ChromaSiting::TopLeft, CLUMEN_SITING_TOP_LEFT>(from.siting, "siting")}};
}

void c::write_format(const FrameFormat& ours, clumen_format* theirs, std::string_view name) {
    const Colorimetry& color = ours.color;
    write_struct(clumen_format{.width = ours.width,
                               .height = ours.height,
                               .primaries = static_cast<int32_t>(color.primaries),
                               .transfer = color.transfer.curve,
                               .matrix = static_cast<int32_t>(color.matrix),
                               .range = static_cast<int32_t>(color.range),
                               .siting = static_cast<int32_t>(color.siting),
                               .gamma = color.transfer.gamma,
                               // Views the whole of a string in the table of formats, so it is terminated.
                               // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage)
                               .pixels = ours.pixels.name().data()},
                 theirs, name);
}

clumen_status clumen_frame_wrap(const clumen_format* format, size_t planes, void* const* data,
                                const size_t* strides, void (*release)(void* user), void* user,
                                clumen_frame** frame) {
    return guarded([&] {
        clumen_frame*& wrapped = result(frame, "frame");
        std::vector<HostPlane> views(planes);
        for (size_t plane = 0; plane < planes; ++plane)
            views[plane] = {given(data, "data")[plane], given(strides, "strides")[plane]};
        const auto loan = release ? std::make_shared<Loan>() : nullptr;
        wrapped = new clumen_frame{Frame::wrap(read_format(format, "format"), views, loan)};
        // Only now, so that a failure leaves the memory with the caller.
        if (!loan) return;
        loan->release = release;
        loan->user = user;
    });
}

void clumen_frame_free(clumen_frame* frame) {
    delete frame;
}

clumen_status clumen_frame_format(const clumen_frame* frame, clumen_format* format) {
    return guarded([&] { write_format(given(frame, "frame")->frame.format(), format, "format"); });
}

void* clumen_frame_data(const clumen_frame* frame, size_t plane) {
    return has_plane(frame, plane) ? frame->frame.data(static_cast<int>(plane)) : nullptr;
}

size_t clumen_frame_stride(const clumen_frame* frame, size_t plane) {
    return has_plane(frame, plane) ? frame->frame.planes()[plane].pitch : 0;
}

size_t clumen_frame_row_bytes(const clumen_frame* frame, size_t plane) {
    if (!has_plane(frame, plane)) return 0;
    const FrameFormat& whole = frame->frame.format();
    return whole.pixels.row_bytes(static_cast<int>(plane), whole.width);
}

size_t clumen_frame_rows(const clumen_frame* frame, size_t plane) {
    if (!has_plane(frame, plane)) return 0;
    const FrameFormat& whole = frame->frame.format();
    return whole.pixels.rows(static_cast<int>(plane), whole.height);
}

clumen_status clumen_frame_set_time(clumen_frame* frame, int64_t timestamp, int64_t duration) {
    return guarded([&] {
        Frame& timed = given(frame, "frame")->frame;
        timed.timestamp = read_time(timestamp);
        timed.duration = read_time(duration);
    });
}

int64_t clumen_frame_timestamp(const clumen_frame* frame) {
    return frame ? write_time(frame->frame.timestamp) : CLUMEN_NO_TIME;
}

int64_t clumen_frame_duration(const clumen_frame* frame) {
    return frame ? write_time(frame->frame.duration) : CLUMEN_NO_TIME;
}

clumen_status clumen_frame_set_metadata(clumen_frame* frame, const char* name, const double* values,
                                        size_t count) {
    return guarded([&] {
        if (count > 0) given(values, "values");
        given(frame, "frame")->frame.metadata[given(name, "name")].assign(values, values + count);
    });
}

size_t clumen_frame_metadata(const clumen_frame* frame, const char* name, double* values, size_t capacity) {
    if (!frame || !name) return 0;
    const auto found = frame->frame.metadata.find(std::string_view(name));
    if (found == frame->frame.metadata.end()) return 0;
    if (values) std::copy_n(found->second.begin(), std::min(capacity, found->second.size()), values);
    return found->second.size();
}

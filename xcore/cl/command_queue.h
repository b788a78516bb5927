#pragma once

#include <span>

#include <clumen/cl/kernel.h>
#include <clumen/cl/trace.h>

namespace clumen {

/// Events that a command waits for. Empty ones are passed over.
using WaitList = std::span<const CLEvent>;

/// A block of rows to copy between the host and a buffer, in bytes.
struct Rows {
    size_t bytes = 0;  ///< Of each row.
    size_t count = 1;
    size_t host_pitch = 0;
    size_t buffer_pitch = 0;
    size_t buffer_offset = 0;
};

/// An in-order queue. Only `finish`, `prewarm` and debug mode wait for the device; host memory must outlive
/// the returned event.
class CLUMEN_API CLCommandQueue : public RefCounted {
public:
    /// `name` is that of its track in a trace.
    CLCommandQueue(cl_context context, const CLDevice& device, bool profiling = false,
                   const Diagnostics& diagnostics = {}, std::string name = "queue");

    /// Shares the caller's queue, which must be in-order. It is traced only if it was made with profiling.
    explicit CLCommandQueue(cl_command_queue borrowed, const Diagnostics& diagnostics = {});

    /// `label` tells this launch from the kernel's others, in messages and traces.
    CLEvent launch(const CLKernel& kernel, WaitList after = {}, std::string_view label = {});

    /// Has the driver finish compiling `kernel`, whose arguments and shape are set, so that its first launch
    /// is as quick as the rest. Its buffers are left as they are.
    void prewarm(CLKernel& kernel);

    /// Neither touches the bytes between rows.
    CLEvent write(const CLBuffer& buffer, const void* host, const Rows& rows, WaitList after = {});
    CLEvent read(const CLBuffer& buffer, void* host, const Rows& rows, WaitList after = {});

    /// From one buffer to another. `rows` describes `from`; `to` takes them at `to_pitch`, from `to_offset`.
    CLEvent copy(const CLBuffer& from, const Rows& rows, const CLBuffer& to, size_t to_offset,
                 size_t to_pitch, WaitList after = {});
    CLEvent zero(const CLBuffer& buffer, size_t bytes, WaitList after = {});

    /// Holds later commands back until `after`, and all that is queued, has ended.
    CLEvent barrier(WaitList after = {});

    void flush();
    void finish();

    cl_command_queue native() const noexcept { return native_.native(); }

private:
    CLUMEN_LOCAL void record(Span span, const CLEvent& command);
    CLUMEN_LOCAL CLEvent recorded(const char* transfer, size_t bytes, CLEvent command);

    CLHandle<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue> native_;
    cl_device_id device_;
    Diagnostics diagnostics_;
    /// Zero unless it is traced.
    size_t track_ = 0;
};

}  // namespace clumen

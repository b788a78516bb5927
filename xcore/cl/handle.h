// OpenCL's own objects, with their lifetimes and errors handled.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <string>
#include <string_view>
#include <utility>

#include <CL/cl.h>

#include <clumen/base/api.h>

namespace clumen {

/// "CL_OUT_OF_RESOURCES" for -5.
CLUMEN_API std::string cl_error_name(cl_int status);

/// Throws an `Error` that names `action` and the status, unless that is CL_SUCCESS.
CLUMEN_API void check_cl(cl_int status, std::string_view action);

/// One reference to an OpenCL object.
template <typename T, cl_int (*Retain)(T), cl_int (*Release)(T)>
class CLHandle {
public:
    CLHandle() = default;
    /// Takes over the reference that a clCreate or clEnqueue call returned.
    explicit CLHandle(T owned) noexcept : native_(owned) {}
    CLHandle(const CLHandle& other) noexcept : native_(other.native_) {
        if (native_) Retain(native_);
    }
    CLHandle(CLHandle&& other) noexcept : native_(std::exchange(other.native_, nullptr)) {}
    ~CLHandle() {
        if (native_) Release(native_);
    }

    /// Adds a reference to an object that someone else owns.
    static CLHandle retain(T borrowed) noexcept {
        if (borrowed) Retain(borrowed);
        return CLHandle(borrowed);
    }

    CLHandle& operator=(CLHandle other) noexcept {
        std::swap(native_, other.native_);
        return *this;
    }

    T native() const noexcept { return native_; }
    explicit operator bool() const noexcept { return native_ != nullptr; }

private:
    T native_ = nullptr;
};

using CLBuffer = CLHandle<cl_mem, clRetainMemObject, clReleaseMemObject>;
using CLNativeContext = CLHandle<cl_context, clRetainContext, clReleaseContext>;

/// The end of a queued command. An empty event counts as complete.
class CLUMEN_API CLEvent : public CLHandle<cl_event, clRetainEvent, clReleaseEvent> {
public:
    using CLHandle::CLHandle;

    /// Both throw if the command failed.
    void wait() const;
    bool complete() const;
    /// Waits, and returns CL_SUCCESS or the status that the command failed with.
    cl_int outcome() const noexcept;

    /// How long a complete command ran, on a queue made with profiling.
    double milliseconds() const;
};

}  // namespace clumen

#pragma once

#include <array>
#include <string>
#include <type_traits>

#include <clumen/cl/program.h>

namespace clumen {

/// Work-items in all and per group, in up to three dimensions.
struct LaunchShape {
    std::array<size_t, 3> global{1, 1, 1};  ///< Rounded up to whole groups at launch.
    std::array<size_t, 3> local{0, 0, 0};   ///< Zeros leave the group's size to the driver.
};

/// An entry point, its arguments and its launch shape. Each owns its `cl_kernel`: give each thread its own.
class CLUMEN_API CLKernel : public RefCounted {
public:
    CLKernel(Ref<CLProgram> program, std::string entry_point);

    void set_argument_bytes(unsigned index, const void* data, size_t size);
    void set_argument(unsigned index, const CLBuffer& buffer);
    template <typename T>
    requires std::is_trivially_copyable_v<T>
    void set_argument(unsigned index, const T& value) { set_argument_bytes(index, &value, sizeof value); }

    /// Sets all arguments, in order.
    template <typename... Args>
    void set_arguments(const Args&... args) {
        unsigned index = 0;
        (set_argument(index++, args), ...);
    }

    void set_shape(const LaunchShape& shape) noexcept { shape_ = shape; }
    const LaunchShape& shape() const noexcept { return shape_; }

    const std::string& name() const noexcept { return name_; }
    const Ref<CLProgram>& program() const noexcept { return program_; }
    cl_kernel native() const noexcept { return native_.native(); }

private:
    Ref<CLProgram> program_;
    std::string name_;
    CLHandle<cl_kernel, clRetainKernel, clReleaseKernel> native_;
    LaunchShape shape_;
};

}  // namespace clumen

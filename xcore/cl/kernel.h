#pragma once

#include <array>
#include <string>
#include <type_traits>

#include <clumen/cl/program.h>

namespace clumen {

/// Work-items in all and per group, in up to three dimensions.
struct LaunchShape {
    using Sizes = std::array<size_t, 3>;

    /// Rounded up to whole groups at launch. Dimensions that are left out, and so zero, count as one.
    Sizes global{1, 1, 1};
    /// Zeros give the size that the kernel requires, or else leave it to the driver.
    Sizes local{0, 0, 0};

    /// `count` groups of `size` work-items.
    static constexpr LaunchShape groups(Sizes count, const Sizes& size) noexcept {
        for (size_t axis = 0; axis < 3; ++axis)
            count[axis] =
                (axis > 0 && count[axis] == 0 ? 1 : count[axis]) * (size[axis] == 0 ? 1 : size[axis]);
        return {count, size};
    }
};

/// The argument for a `local` pointer.
struct LocalMemory {
    size_t bytes = 0;
};

/// An entry point, its arguments and its launch shape. Each owns its `cl_kernel`: give each thread its own.
class CLUMEN_API CLKernel : public RefCounted {
public:
    /// Compiles nothing.
    CLKernel(Ref<CLProgram> program, std::string entry_point);

    /// Each of these throws `InvalidArgument` unless the kernel takes that kind of thing there, of that size.
    /// A buffer or image is retained until its argument is set again.
    void set_argument(unsigned index, const CLBuffer& buffer) { set_argument(index, buffer.native()); }
    void set_argument(unsigned index, cl_mem buffer_or_image);
    void set_argument(unsigned index, cl_sampler sampler);
    void set_argument(unsigned index, LocalMemory memory);
    void set_argument_bytes(unsigned index, const void* data, size_t size);

    /// Integers are refused for floats too, and the other way round: alone, in a `cl_int2` or in an array.
    template <typename T>
    requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>) void set_argument(unsigned index,
                                                                                         const T& value) {
        if constexpr (std::is_arithmetic_v<T>)
            check_elements(index, value, sizeof value);
        else if constexpr (std::is_union_v<T> && requires { value.s[0]; })
            check_elements(index, value.s[0], sizeof value);
        else if constexpr (requires { value[0]; })
            check_elements(index, value[0], sizeof value);
        set_argument_bytes(index, &value, sizeof value);
    }

    template <typename T>
    void set_argument(std::string_view name, const T& value) {
        set_argument(argument_index(name), value);
    }

    /// Sets all arguments, in order.
    template <typename... Args>
    void set_arguments(const Args&... args) {
        unsigned index = 0;
        (set_argument(index++, args), ...);
    }

    /// Lets go of `buffer`. The arguments that held it must be set again before the next launch.
    void drop_buffer(const CLBuffer& buffer) noexcept;

    /// Throws, suggesting the nearest name, if there is no such argument.
    unsigned argument_index(std::string_view name) const;

    void set_shape(const LaunchShape& shape) noexcept { shape_ = shape; }
    const LaunchShape& shape() const noexcept { return shape_; }

    /// What messages and traces call it: the entry point, until it is renamed.
    const std::string& name() const noexcept { return name_; }
    void rename(std::string name) { name_ = std::move(name); }

    const KernelInfo& info() const noexcept { return info_; }
    const Ref<CLProgram>& program() const noexcept { return program_; }
    cl_kernel native() const noexcept { return native_.native(); }

private:
    friend class CLCommandQueue;

    struct Slot {
        bool set = false;
        /// The driver still has the handle of a buffer that may be gone.
        bool dropped = false;
        /// Whether the argument holds numbers that are floating, or ones that are not.
        bool floating = false;
        bool integer = false;
        size_t element_bytes = 0;
        CLBuffer memory;
    };

    template <typename Element>
    void check_elements(unsigned index, const Element& /*first*/, size_t size) const {
        if constexpr (std::is_arithmetic_v<Element>)
            check_numbers(index, std::is_floating_point_v<Element>, sizeof(Element), size);
    }

    void check_numbers(unsigned index, bool floating, size_t element_bytes, size_t size) const;
    CLUMEN_LOCAL void assign(unsigned index, ArgumentInfo::Kind kind, const void* data, size_t size);
    CLUMEN_LOCAL std::string describe(unsigned index) const;

    Ref<CLProgram> program_;
    std::string name_;
    const KernelInfo& info_;
    CLHandle<cl_kernel, clRetainKernel, clReleaseKernel> native_;
    cl_context context_ = nullptr;
    std::vector<Slot> slots_;
    LaunchShape shape_;
};

}  // namespace clumen

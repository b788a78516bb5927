// OpenCL's clGet*Info calls, typed.
#pragma once

#include <string>
#include <vector>

#include <clumen/cl/handle.h>

namespace clumen {

/// `query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS)`.
template <typename T, typename Getter, typename... Args>
T query(Getter get, Args... args) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a handle, which is a pointer.
    check_cl(get(args..., sizeof(T), &value, nullptr), "querying an OpenCL object");
    return value;
}

template <typename T, typename Getter, typename... Args>
std::vector<T> query_list(size_t count, Getter get, Args... args) {
    std::vector<T> values(count);
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    check_cl(get(args..., count * sizeof(T), values.data(), nullptr), "querying an OpenCL object");
    return values;
}

template <typename Getter, typename... Args>
std::string query_text(Getter get, Args... args) {
    size_t size = 0;
    check_cl(get(args..., 0, nullptr, &size), "querying an OpenCL object");
    if (size == 0) return {};
    std::string text(size, '\0');
    check_cl(get(args..., size, text.data(), nullptr), "querying an OpenCL object");
    text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
    return text;
}

}  // namespace clumen

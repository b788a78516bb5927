// What the layer does around any call.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300

#include <cstring>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <CL/cl_layer.h>

#include "tests/layer/layer.h"

namespace clumen::test {

/// The driver, or the next layer.
inline cl_icd_dispatch below;

/// Changes the entries of `table` that a disguise needs. They call on to `below`.
void install_disguises(cl_icd_dispatch& table);

/// The same for the import extensions, and for `bytes_copied`.
void install_imports(cl_icd_dispatch& table);
void install_intel_sharing(cl_icd_dispatch& table);
void install_traffic(cl_icd_dispatch& table);
/// For `doom`, and for failures in another process.
void install_failures(cl_icd_dispatch& table);

/// Answers as the clGet*Info calls do.
template <typename T>
cl_int answer(const T& found, size_t room, void* value, size_t* size, size_t bytes = sizeof(T)) {
    if (value && room < bytes) return CL_INVALID_VALUE;
    if (value) std::memcpy(value, &found, bytes);
    if (size) *size = bytes;
    return CL_SUCCESS;
}

template <typename T>
constexpr const char* kind_of = nullptr;
template <>
inline constexpr const char* kind_of<cl_context> = "context";
template <>
inline constexpr const char* kind_of<cl_command_queue> = "queue";
template <>
inline constexpr const char* kind_of<cl_mem> = "memory";
template <>
inline constexpr const char* kind_of<cl_program> = "program";
template <>
inline constexpr const char* kind_of<cl_kernel> = "kernel";
template <>
inline constexpr const char* kind_of<cl_event> = "event";
template <>
inline constexpr const char* kind_of<void*> = "mapping";

inline void count_reference(const char* kind, int change) {
    LayerState& state = *clumen_layer_state();
    const std::scoped_lock lock(state.mutex);
    if (kind) state.references[kind] += change;
}

/// Counts a call, and returns how it is to fail. The status is CL_SUCCESS if it is not to.
inline LayerState::Failure failure_of_call(std::string_view function) {
    LayerState& state = *clumen_layer_state();
    const std::scoped_lock lock(state.mutex);
    const std::string name(function);
    ++state.calls[name];
    const auto failure = state.failures.find(name);
    return failure != state.failures.end() && --failure->second.nth == 0 ? failure->second
                                                                         : LayerState::Failure{};
}

/// For a call that cannot fail late.
inline cl_int count_call(std::string_view function) {
    return failure_of_call(function).status;
}

/// Has `event` end with `status`, once its command has really ended. Only one event is doomed at a time.
void doom(cl_event event, cl_int status);

/// Wraps one entry of the dispatch table. What a call does to references follows from its name and its types.
template <auto Entry, typename = decltype(Entry)>
struct Hook;

template <auto Entry, typename Result, typename... Args>
struct Hook<Entry, Result (*cl_icd_dispatch::*)(Args...)> {
    static void install(cl_icd_dispatch& table, const char* function) {
        name = function;
        next = table.*Entry;
        table.*Entry = call;
    }

private:
    static constexpr bool returns_status = std::is_same_v<Result, cl_int>;

    static Result call(Args... args) {
        const LayerState::Failure failure = failure_of_call(name);
        if (failure.status != CL_SUCCESS && !failure.is_late) return refuse(failure.status, args...);
        const Result result = next(args...);
        if constexpr (returns_status) {
            if (result != CL_SUCCESS) return result;
        } else {
            if (!result) return result;
        }
        count_reference(kind_of<Result>, 1);
        const char* subject = kind_of<std::tuple_element_t<0, std::tuple<Args...>>>;
        if (name.starts_with("clRetain")) count_reference(subject, 1);
        if (name.starts_with("clRelease")) count_reference(subject, -1);
        if (name == "clEnqueueUnmapMemObject") count_reference("mapping", -1);
        for (cl_event* event : {event_given(args)...}) {
            if (event) count_reference("event", 1);
            if (event && failure.is_late) doom(*event, failure.status);
        }
        return result;
    }

    template <typename T>
    static cl_event* event_given([[maybe_unused]] T argument) {
        if constexpr (std::is_same_v<T, cl_event*>) return argument;
        return nullptr;
    }

    static Result refuse(cl_int status, [[maybe_unused]] Args... args) {
        if constexpr (returns_status) {
            return status;
        } else {
            if (cl_int* out = std::get<sizeof...(Args) - 1>(std::tie(args...))) *out = status;
            return nullptr;
        }
    }

    static inline std::string_view name;
    static inline Result (*next)(Args...);
};

}  // namespace clumen::test

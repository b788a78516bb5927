// What every function of the C API does at its edge: checks pointers, sizes structs and stops exceptions.
#pragma once

#include <string_view>
#include <type_traits>

#include <clumen/clumen_c.h>

namespace clumen::c {

/// Makes the exception being handled this thread's last error.
clumen_status report_current_exception() noexcept;

/// Runs `work`, which returns a status or nothing.
template <typename Work>
clumen_status guarded(Work work) noexcept {
    try {
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return CLUMEN_OK;
        } else {
            return work();
        }
    } catch (...) {
        return report_current_exception();
    }
}

[[noreturn]] void refuse_null(std::string_view name);

template <typename T>
T* given(T* pointer, std::string_view name) {
    if (!pointer) refuse_null(name);
    return pointer;
}

/// Where a new object goes. It is cleared first, so that the caller may free it whatever happens.
template <typename T>
T*& result(T** place, std::string_view name) {
    return *given(place, name) = nullptr;
}

/// The size of each struct in the first release, which is the least that a caller can have.
template <typename Struct>
inline constexpr size_t first_size = 0;
template <>
inline constexpr size_t first_size<clumen_format> = offsetof(clumen_format, pixels) + sizeof(const char*);
template <>
inline constexpr size_t first_size<clumen_options> = offsetof(clumen_options, device) + sizeof(const char*);

void check_struct_size(size_t size, size_t least, std::string_view name);
void copy_struct(const void* from, size_t from_size, void* to, size_t to_size);
void refuse_unknown_fields(const void* theirs, size_t size, size_t known, std::string_view name);

/// The caller's struct as this version knows it, with zeros for what an older caller lacks.
template <typename Struct>
Struct read_struct(const Struct* theirs, std::string_view name) {
    check_struct_size(given(theirs, name)->struct_size, first_size<Struct>, name);
    refuse_unknown_fields(theirs, theirs->struct_size, sizeof(Struct), name);
    Struct ours{};
    copy_struct(theirs, theirs->struct_size, &ours, sizeof ours);
    return ours;
}

/// Fills as much as the caller has, with zeros for what only a newer caller knows.
template <typename Struct>
void write_struct(Struct ours, Struct* theirs, std::string_view name) {
    ours.struct_size = given(theirs, name)->struct_size;
    check_struct_size(ours.struct_size, first_size<Struct>, name);
    copy_struct(&ours, sizeof ours, theirs, ours.struct_size);
}

}  // namespace clumen::c

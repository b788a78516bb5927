#include <algorithm>
#include <cstring>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/base/version.h>
#include <clumen/c/boundary.h>

namespace clumen::c {
namespace {

thread_local std::string last_message;
thread_local const char* last_error = "";

clumen_status out_of_memory() noexcept {
    last_error = "out of memory";
    return CLUMEN_ERROR_OUT_OF_MEMORY;
}

clumen_status report(clumen_status status, const char* message) noexcept {
    try {
        last_message = message;
    } catch (const std::bad_alloc&) {
        return out_of_memory();
    }
    last_error = last_message.c_str();
    return status;
}

clumen_status status_of(ErrorCode code) noexcept {
    switch (code) {
        case ErrorCode::InvalidArgument:
            return CLUMEN_ERROR_INVALID_ARGUMENT;
        case ErrorCode::Unsupported:
            return CLUMEN_ERROR_UNSUPPORTED;
        case ErrorCode::NoDevice:
            return CLUMEN_ERROR_NO_DEVICE;
        case ErrorCode::Device:
            return CLUMEN_ERROR_DEVICE;
        case ErrorCode::Build:
            return CLUMEN_ERROR_BUILD;
        case ErrorCode::Io:
            return CLUMEN_ERROR_IO;
        case ErrorCode::BadData:
            return CLUMEN_ERROR_BAD_DATA;
        case ErrorCode::Internal:
            break;
    }
    return CLUMEN_ERROR_INTERNAL;
}

}  // namespace

clumen_status report_current_exception() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return report(status_of(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        return out_of_memory();
    } catch (const std::exception& error) {
        return report(CLUMEN_ERROR_INTERNAL, error.what());
    } catch (...) {
        return report(CLUMEN_ERROR_INTERNAL, "a handler threw something that is not a std::exception");
    }
}

void refuse_null(std::string_view name) {
    fail(ErrorCode::InvalidArgument, "'{}' is NULL", name);
}

void check_struct_size(size_t size, size_t least, std::string_view name) {
    // Anything larger is a struct that was never initialised.
    constexpr size_t most = 4096;
    if (size < least || size > most)
        fail(ErrorCode::InvalidArgument, "'{}' has a struct_size of {}; set it to the struct's sizeof", name,
             size);
}

void copy_struct(const void* from, size_t from_size, void* to, size_t to_size) {
    std::memset(to, 0, to_size);
    std::memcpy(to, from, std::min(from_size, to_size));
}

void refuse_unknown_fields(const void* theirs, size_t size, size_t known, std::string_view name) {
    const std::string_view bytes(static_cast<const char*>(theirs), size);
    if (bytes.find_first_not_of('\0', known) != std::string_view::npos)
        fail(ErrorCode::Unsupported, "'{}' sets a field that needs a newer clumen", name);
}

}  // namespace clumen::c

const char* clumen_version() {
    return clumen::version();
}

const char* clumen_last_error() {
    return clumen::c::last_error;
}

clumen_status clumen_set_log_sink(void (*sink)(void* user, int level, const char* message), void* user) {
    using clumen::LogLevel;
    static_assert(static_cast<int>(LogLevel::Debug) == CLUMEN_LOG_DEBUG);
    const auto forward = [=](LogLevel level, std::string_view message) {
        sink(user, static_cast<int>(level), std::string(message).c_str());
    };
    return clumen::c::guarded([&] { clumen::set_log_sink(sink ? clumen::LogSink(forward) : nullptr); });
}

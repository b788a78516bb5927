#include "plugins/gstreamer/boundary.h"

#include <cstdio>
#include <optional>
#include <vector>

#include <clumen/base/error.h>
#include <clumen/base/log_line.h>

GST_DEBUG_CATEGORY(clumen_debug);

namespace clumen::gst {
namespace {

/// Set inside `guarded`. Warnings wait here, since a bus handler must not run under the log's lock.
thread_local std::vector<std::string>* gathered_warnings = nullptr;

void post(GstElement* element, GstMessageType type, GQuark domain, int code, const std::string& text) {
    gst_element_message_full(element, type, domain, code, g_utf8_make_valid(text.c_str(), -1), nullptr,
                             __FILE__, GST_FUNCTION, __LINE__);
}

std::pair<GQuark, int> domain_and_code(ErrorCode code) {
    switch (code) {
        case ErrorCode::InvalidArgument:
            return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS};
        case ErrorCode::Unsupported:
            return {GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION};
        case ErrorCode::NoDevice:
            return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND};
        case ErrorCode::Device:
            return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED};
        case ErrorCode::Io:
            return {GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ};
        case ErrorCode::BadData:
            return {GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT};
        default:
            return {GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED};
    }
}

std::optional<Error> attempt(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    } catch (const std::exception& error) {
        return Error(ErrorCode::Internal, error.what());
    } catch (...) {
        return Error(ErrorCode::Internal, "a handler threw something that is not a std::exception");
    }
}

}  // namespace

void start_logging() {
    GST_DEBUG_CATEGORY_INIT(clumen_debug, "clumen", 0, "clumen's elements");
    // The sink is the whole process's, so what is logged outside an element goes where it went before.
    const LogSink previous = set_log_sink({});
    set_log_sink([previous](LogLevel level, std::string_view message) {
        if (gathered_warnings && level <= LogLevel::Warning)
            gathered_warnings->emplace_back(message);
        else if (previous)
            previous(level, message);
        else
            std::fputs(log_line(level, message).c_str(), stderr);
    });
}

bool guarded(GstElement* element, const std::function<void()>& work) noexcept {
    std::vector<std::string> warnings;
    auto* const outer = std::exchange(gathered_warnings, &warnings);
    const std::optional<Error> error = attempt(work);
    gathered_warnings = outer;
    for (const std::string& warning : warnings) post_warning(element, warning);
    if (!error) return true;
    const auto [domain, code] = domain_and_code(error->code());
    post(element, GST_MESSAGE_ERROR, domain, code, error->what());
    return false;
}

std::string failure_of(const std::function<void()>& work) noexcept {
    const std::optional<Error> error = attempt(work);
    return error ? error->what() : "";
}

void post_warning(GstElement* element, const std::string& text) {
    post(element, GST_MESSAGE_WARNING, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, text);
}

}  // namespace clumen::gst

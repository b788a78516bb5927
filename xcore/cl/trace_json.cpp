#include <array>
#include <set>

#include <nlohmann/json.hpp>

#include <clumen/cl/trace_json.h>

namespace clumen {
namespace {

using nlohmann::json;

json event_of(const Span& span) {
    using Microseconds = std::chrono::duration<double, std::micro>;
    constexpr std::array categories{"compile", "load", "kernel", "transfer"};
    json event{{"ph", "X"},
               {"name", span.name},
               {"cat", categories.at(static_cast<size_t>(span.kind))},
               {"ts", Microseconds(span.start).count()},
               {"dur", Microseconds(span.duration).count()}};
    if (!span.label.empty()) event["args"]["label"] = span.label;
    if (span.bytes > 0) event["args"]["bytes"] = span.bytes;
    return event;
}

}  // namespace

std::string trace_json(const std::vector<Span>& spans, const std::vector<std::string>& track_names) {
    // Event by event: a million of them as one tree would take a gigabyte.
    std::string events;
    const auto add = [&](json event, size_t track) {
        event["pid"] = 1;
        event["tid"] = track + 1;
        events += events.empty() ? "\n" : ",\n";
        events += event.dump(-1, ' ', false, json::error_handler_t::replace);
    };
    std::set<size_t> named;
    for (const Span& span : spans) {
        if (named.insert(span.track).second)
            add({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", track_names.at(span.track)}}}},
                span.track);
        add(event_of(span), span.track);
    }
    return R"({"otherData":{"version":1},"traceEvents":[)" + events + "\n]}\n";
}

}  // namespace clumen

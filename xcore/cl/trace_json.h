#pragma once

#include <clumen/cl/trace.h>

namespace clumen {

/// Chrome's trace event format, with a thread for each track that has a span.
std::string trace_json(const std::vector<Span>& spans, const std::vector<std::string>& track_names);

}  // namespace clumen

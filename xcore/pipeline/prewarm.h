#pragma once

#include <clumen/pipeline/pipeline.h>

namespace clumen {

/// Runs a blank frame through a configured pipeline, between streams, and drops the result. Drivers finish
/// compiling a kernel at its first launch; after this, the first real frame does not wait for that.
CLUMEN_API void prewarm(Pipeline& pipeline);

}  // namespace clumen

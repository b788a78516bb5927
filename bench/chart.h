#pragma once

#include "bench/report.h"

namespace clumen::bench {

/// An SVG picture, with a bar for each of clumen's speed-ups over a peer, on a logarithmic scale.
std::string to_chart(const Report& report);

}  // namespace clumen::bench

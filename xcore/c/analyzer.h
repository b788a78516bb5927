#pragma once

#include <memory>

#include <clumen/clumen_analyzer.h>
#include <clumen/pipeline/analysis.h>

namespace clumen::c {

/// `name` is for messages.
Analyzer to_analyzer(clumen_analyze_step step, std::shared_ptr<void> state, std::string name);

}  // namespace clumen::c

#pragma once

#include <clumen/pipeline/analysis.h>

namespace clumen {

/// `name` as a path, or if it has no dot or slash, the analyser of that name that is installed with clumen.
std::filesystem::path analyzer_path(const std::string& name);

/// A shared object that implements clumen_analyzer.h, with a state made from `options`.
Analyzer load_analyzer(const std::string& name, const std::string& options);

}  // namespace clumen

#pragma once

#include "modules/io/output_file.h"
#include "tools/commands.h"

namespace clumen::cli {

/// What `--trace` and `--debug-launches` ask for.
class Observer {
public:
    /// Opens the trace's file now, so that a wrong name does not cost a whole run.
    Observer(const JobOptions& options, const io::StreamInfo& input);

    const Diagnostics& diagnostics() const { return diagnostics_; }
    void write_trace();

private:
    Diagnostics diagnostics_;
    std::optional<io::OutputFile> trace_file_;
};

}  // namespace clumen::cli

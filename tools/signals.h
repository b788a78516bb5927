#pragma once

#include <stop_token>

namespace clumen::cli {

/// From now on, a first Ctrl-C requests `stop`. A second one, or a signal to terminate, ends the process at
/// once but leaves no unfinished file. A closed pipe or a file size limit is an error to the writer.
/// Call it before any other thread starts.
void handle_signals(std::stop_source stop);

bool was_interrupted();

/// Ends the process as Ctrl-C would have, so that a shell script stops too.
[[noreturn]] void exit_as_interrupted();

}  // namespace clumen::cli

#include "tools/observer.h"

#include <array>
#include <atomic>
#include <csignal>

#include <unistd.h>

#include <clumen/base/log.h>

#include "modules/io/path.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

/// Made before each launch, because a signal handler cannot format.
std::array<char, 512> last_words;
std::atomic<size_t> last_words_length = 0;

void prepare_last_words(std::string_view launch) {
    last_words_length = 0;
    if (launch.empty()) return;
    last_words_length =
        formatted("clumen: error: {:.400} crashed; look for an access out of bounds\n", launch)
            .copy(last_words.data(), last_words.size());
}

void report_crash(int number) {
    if (const size_t length = last_words_length) {
        // Several of the driver's threads may crash. One speaks, and the others wait for the end.
        static std::atomic_flag spoken;
        while (spoken.test_and_set()) pause();
        std::ignore = write(STDERR_FILENO, last_words.data(), length);
        io::OutputFile::abandon_all();
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
}

}  // namespace

Observer::Observer(const JobOptions& options, const io::StreamInfo& input) {
    if (!options.trace.empty()) {
        io::refuse_overwriting(input.files, {options.trace}, "trace");
        trace_file_.emplace(options.trace, true);
        diagnostics_.trace = make_ref<Trace>();
    }
    if (options.debug_launches) {
        diagnostics_.wait_for_launches = true;
        diagnostics_.on_launch = prepare_last_words;
        struct sigaction action {};
        action.sa_handler = report_crash;
        for (const int number : {SIGSEGV, SIGBUS, SIGILL}) sigaction(number, &action, nullptr);
    }
}

void Observer::write_trace() {
    if (!trace_file_) return;
    trace_file_->write(diagnostics_.trace->json());
    trace_file_->commit();
    if (const size_t dropped = diagnostics_.trace->dropped())
        log(LogLevel::Warning,
            formatted("the trace is full, and lacks the last {}", counted(dropped, "command")));
}

}  // namespace clumen::cli

#include "tools/signals.h"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "modules/io/output_file.h"

namespace clumen::cli {
namespace {

std::atomic<bool> interrupted = false;

[[noreturn]] void die_of(int number) {
    io::OutputFile::abandon_all();
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(number);
    std::_Exit(128 + number);
}

}  // namespace

void handle_signals(std::stop_source stop) {
    // Blocking, unlike a handler, holds against the handlers that OpenCL compilers install.
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction inherited {};
        sigaction(number, nullptr, &inherited);
        if (inherited.sa_handler != SIG_IGN) sigaddset(&awaited, number);  // As under nohup.
    }
    sigset_t blocked = awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);

    std::thread([awaited, stop = std::move(stop)]() mutable {
        for (int number = 0; sigwait(&awaited, &number) == 0;) {
            if (number != SIGINT || interrupted.exchange(true)) die_of(number);
            stop.request_stop();
        }
    }).detach();
}

bool was_interrupted() {
    return interrupted;
}

void exit_as_interrupted() {
    die_of(SIGINT);
}

}  // namespace clumen::cli

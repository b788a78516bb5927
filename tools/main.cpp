#include <cstdio>
#include <new>

#include <clumen/base/error.h>

#include "tools/commands.h"
#include "tools/print.h"

namespace {

constexpr int exit_failure = 1;
constexpr int exit_wrong_usage = 2;

/// Not through the log, which `CLUMEN_LOG` can silence.
int report(const char* message, int status) {
    std::fprintf(stderr, "clumen: error: %s\n", message);
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        clumen::cli::run_command_line(argc, argv);
        clumen::cli::flush_output();
        return 0;
    } catch (const clumen::Error& error) {
        const bool wrong_usage = error.code() == clumen::ErrorCode::InvalidArgument;
        return report(error.what(), wrong_usage ? exit_wrong_usage : exit_failure);
    } catch (const std::bad_alloc&) {
        return report("out of memory", exit_failure);
    } catch (const std::exception& error) {
        return report(error.what(), exit_failure);
    }
}

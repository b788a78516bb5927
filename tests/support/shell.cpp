#include "tests/support/shell.h"

#include <cstdlib>

#include <sys/wait.h>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {
namespace {

/// Khronos' loader cuts this list short as it reads it, which would hide drivers from the script.
const std::string restore_drivers = [] {
    const char* drivers = std::getenv("OCL_ICD_FILENAMES");
    return drivers ? formatted("export OCL_ICD_FILENAMES='{}'; ", drivers) : "";
}();

}  // namespace

Outcome shell(const std::string& script, const std::filesystem::path& folder) {
    const TemporaryFolder captures;
    const std::string out = captures.path() / "out";
    const std::string err = captures.path() / "err";
    const std::string whole =
        formatted("exec </dev/null >'{}' 2>'{}'; cd '{}'; PATH='{}/tools':$PATH; unset CLUMEN_LOG; {}{}", out,
                  err, folder.string(), build_folder().string(), restore_drivers, script);
    // NOLINTNEXTLINE(bugprone-command-processor)
    const int status = std::system(whole.c_str());
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), read_file(out),
            read_file(err)};
}

}  // namespace clumen::test

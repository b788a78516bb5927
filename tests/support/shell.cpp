#include "tests/support/shell.h"

#include <cstdlib>

#include <sys/wait.h>

#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "tests/support/fixtures.h"
#include "tests/support/folders.h"

namespace clumen::test {

Outcome shell(const std::string& script, const std::filesystem::path& folder) {
    const TemporaryFolder captures;
    const std::string out = captures.path() / "out";
    const std::string err = captures.path() / "err";
    const std::string whole =
        formatted("exec </dev/null >'{}' 2>'{}'; cd '{}'; PATH='{}/tools':$PATH; unset CLUMEN_LOG; {}", out,
                  err, folder.string(), build_folder().string(), script);
    // NOLINTNEXTLINE(bugprone-command-processor)
    const int status = std::system(whole.c_str());
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), read_file(out),
            read_file(err)};
}

}  // namespace clumen::test

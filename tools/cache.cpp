#include "tools/commands.h"
#include "tools/print.h"

namespace clumen::cli {

void cache(const std::string& action) {
    if (!action.empty() && action != "clear")
        fail(ErrorCode::InvalidArgument, "unknown action '{}'; {}", action, suggest(action, {"clear"}));
    const ProgramCache programs;
    if (programs.directory().empty()) {
        print("The cache is off; set CLUMEN_CACHE_DIR to a folder to use one.\n");
        return;
    }
    const ProgramCache::Usage usage = action.empty() ? programs.usage() : programs.clear();
    print("{}: {}{}, {}\n", programs.directory().string(), action.empty() ? "" : "removed ",
          counted(usage.entries, "program"), byte_size(usage.bytes));
}

}  // namespace clumen::cli

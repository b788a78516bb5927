#include "tools/commands.h"
#include "tools/describe.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

void show(const HandlerInfo& handler) {
    print("{}: {}\nAccepts {}.\n", handler.name, handler.summary, pixels_accepted(handler.accepts));
    for (const Parameter& parameter : handler.parameters) {
        const std::string initial = default_of(parameter);
        print("\n  {}=  ({}{}{})\n      {}\n", parameter.name, parameter.accepts(),
              initial.empty() ? "" : "; default " + initial, parameter.live ? "; live" : "", parameter.help);
    }
}

}  // namespace

void handlers(const std::string& name) {
    const Registry registry = Registry::standard();
    if (name.ends_with(".cl")) {
        const auto kernel = registry.create("kernel");
        kernel->set("file", name);
        show({.name = "kernel", .summary = "Runs " + name, .parameters = kernel->parameters()});
        return;
    }
    if (!name.empty()) {
        show(registry.find(name));
        return;
    }
    std::vector<std::vector<std::string>> rows;
    for (const HandlerInfo& handler : registry.handlers()) rows.push_back({handler.name, handler.summary});
    print("{}\n`clumen handlers NAME` shows a handler's parameters.\n", table(rows));
}

}  // namespace clumen::cli

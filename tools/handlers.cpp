#include "tools/commands.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

std::string describe(const Accepts& accepts) {
    std::vector<std::string> models;
    models.reserve(accepts.models.size());
    for (const ColorModel model : accepts.models) models.push_back(to_string(model));
    return (models.empty() ? "anything" : join(models, ", ")) + (accepts.linear ? ", in linear light" : "");
}

std::string describe(const Parameter& parameter) {
    std::string initial = to_string(parameter.initial);
    if (parameter.type == Parameter::Type::Switch && !initial.empty())
        initial = initial == "0" ? "off" : "on";
    return format("{}{}{}", parameter.accepts(), initial.empty() ? "" : "; default " + initial,
                  parameter.live ? "; live" : "");
}

void show(const HandlerInfo& handler) {
    print("{}: {}\nAccepts {}.\n", handler.name, handler.summary, describe(handler.accepts));
    for (const Parameter& parameter : handler.parameters)
        print("\n  {}=  ({})\n      {}\n", parameter.name, describe(parameter), parameter.help);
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

#include <clumen/base/text.h>

#include "tools/reference/reference.h"

namespace clumen::cli {

std::string surface(const Outline& program, const Registry& registry) {
    std::string lines;
    for_each_command(program, [&](const std::string& name, const Outline& command) {
        lines += formatted("command {}\n", name);
        for (const Outline::Flag& flag : command.flags)
            for (const std::string& spelling : flag.names)
                lines += formatted("command {} {}{}\n", name, spelling, flag.value.empty() ? "" : " VALUE");
    });
    for (const PixelFormat pixels : PixelFormat::all()) lines += formatted("format {}\n", pixels.name());
    for (const HandlerInfo& handler : registry.handlers()) {
        for (const Parameter& parameter : handler.parameters) {
            const std::string subject = formatted("handler {} {}", handler.name, parameter.name);
            lines += subject + '\n';
            if (parameter.live) lines += subject + " is live\n";
            // With its number, which GStreamer's enumerations use.
            for (size_t index = 0; index < parameter.choices.size(); ++index)
                lines += formatted("{} choice {} is {}\n", subject, index, parameter.choices[index]);
        }
    }
    return lines;
}

}  // namespace clumen::cli

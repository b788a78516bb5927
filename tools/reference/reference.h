#pragma once

#include <functional>

#include <clumen/pipeline/registry.h>

#include "tools/outline.h"

namespace clumen::cli {

/// Calls `visit("calibrate color", ...)` and so on, for each subcommand that has none of its own.
inline void for_each_command(const Outline& parent,
                             const std::function<void(const std::string&, const Outline&)>& visit,
                             const std::string& prefix = {}) {
    for (const Outline& command : parent.subcommands) {
        if (command.subcommands.empty()) visit(prefix + command.name, command);
        for_each_command(command, visit, prefix + command.name + ' ');
    }
}

/// In roff.
std::string man_page(const Outline& program, const Registry& registry);
/// For Bash.
std::string completion(const Outline& program);
/// In Markdown.
std::string handlers_page(const Registry& registry);
/// A line for each name that users may type, which no later release may lose.
std::string surface(const Outline& program, const Registry& registry);

}  // namespace clumen::cli

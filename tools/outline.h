// The command's subcommands and flags as plain data, for the manual page and the shell's completion.
#pragma once

#include <string>
#include <vector>

namespace clumen::cli {

struct Outline {
    struct Flag {
        /// With their dashes, the short one first. An argument that follows no flag has one name and no dash.
        std::vector<std::string> names;
        /// Such as "WxH"; empty if it takes none.
        std::string value;
        std::string help;
        std::string heading;

        bool operator==(const Flag&) const = default;
    };

    std::string name;
    std::string help;
    std::vector<Flag> flags;
    std::vector<Outline> subcommands;
};

/// Of `clumen` itself.
Outline command_outline();

}  // namespace clumen::cli

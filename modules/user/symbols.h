#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clumen {

/// What an OpenCL C file defines at file scope, as far as a scan of its tokens can tell.
struct Symbols {
    struct Argument {
        /// The last word before the name, or "*".
        std::string type;
        std::string name;
    };

    struct Function {
        std::string name;
        std::string return_type;
        std::vector<Argument> arguments;
        int line = 0;
    };

    std::vector<Function> functions;
    /// Of functions, variables, types and enumerators.
    std::vector<std::string> names;
    std::vector<std::string> macros;
    /// The greatest offset that a TAP spells out as a number, and its line.
    int farthest_tap = 0;
    int farthest_tap_line = 0;

    static Symbols scan(std::string_view text);
};

}  // namespace clumen

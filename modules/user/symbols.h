#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clumen {

/// What an OpenCL C file defines at file scope, as far as a scan of its tokens can tell.
struct Symbols {
    struct Function {
        std::string name;
        std::string return_type;
        int arguments = 0;
        int line = 0;
    };

    std::vector<Function> functions;
    /// Of functions, variables and types.
    std::vector<std::string> names;
    std::vector<std::string> macros;

    static Symbols scan(std::string_view text);
};

}  // namespace clumen

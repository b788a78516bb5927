#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clumen {

/// One handler of a pipeline string, before any name is looked up.
struct ParsedHandler {
    std::string name;
    std::vector<std::pair<std::string, std::string>> parameters;
};

/// Splits `a x=1 y="two words" ! b`. Blank text is an empty chain.
std::vector<ParsedHandler> parse_pipeline(std::string_view text);

}  // namespace clumen

#pragma once

#include <clumen/base/text.h>

namespace clumen {

/// What follows "// clumen:", if the line is such a comment.
inline std::optional<std::string_view> declaration_in(std::string_view line) {
    for (const std::string_view part : {"//", "clumen", ":"}) {
        line = trim(line);
        if (lowercase(line.substr(0, part.size())) != part) return std::nullopt;
        line.remove_prefix(part.size());
    }
    return line;
}

}  // namespace clumen

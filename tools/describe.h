// Words for a handler's declarations, in `clumen handlers` and in the manual.
#pragma once

#include <clumen/base/text.h>
#include <clumen/pipeline/handler.h>

namespace clumen::cli {

inline std::string pixels_accepted(const Accepts& accepts) {
    std::vector<std::string> models;
    models.reserve(accepts.models.size());
    for (const ColorModel model : accepts.models) models.push_back(to_string(model));
    return (models.empty() ? "anything" : join(models, ", ")) + (accepts.linear ? ", in linear light" : "");
}

/// Empty if it has none.
inline std::string default_of(const Parameter& parameter) {
    std::string initial = to_string(parameter.initial);
    if (parameter.type != Parameter::Type::Switch || initial.empty()) return initial;
    return initial == "0" ? "off" : "on";
}

}  // namespace clumen::cli

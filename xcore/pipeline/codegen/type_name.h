#pragma once

#include <clumen/base/text.h>

namespace clumen {

/// "float", "floatv3" or "Window3": `stem`, with the count of channels if there are several.
inline std::string type_name(std::string_view stem, size_t channels) {
    return channels == 1 ? std::string(stem) : formatted("{}{}", stem, channels);
}

}  // namespace clumen

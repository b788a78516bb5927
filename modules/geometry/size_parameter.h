#pragma once

#include <clumen/image/frame_format.h>
#include <clumen/pipeline/parameter.h>

namespace clumen {

/// A width or height in pixels, with no default.
inline Parameter size_parameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = Parameter::Type::Integer,
            .help = std::move(help),
            .minimum = min_frame_size,
            .maximum = max_frame_size};
}

}  // namespace clumen

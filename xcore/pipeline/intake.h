#pragma once

#include <clumen/pipeline/picture.h>

namespace clumen {

/// Left in `Graph::shared` by an adapter whose frames need work before any handler sees them.
struct InputIntake {
    /// `Graph::take_input` passes each input through it, with its index.
    std::function<Picture(size_t input, Picture)> prepare;
};

/// Left there by a handler that would take more inputs if it were told to.
struct SpareInputs {
    /// Follows the complaint that some are left over.
    std::string advice;
};

}  // namespace clumen

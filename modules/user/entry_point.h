#pragma once

#include "modules/user/declaration.h"

namespace clumen {

/// Finds the stage's function, which is the last in the file unless one is named, and whether it takes lanes.
/// Throws, showing the right signature, if it has another.
void find_entry_point(Declaration& declaration);

}  // namespace clumen

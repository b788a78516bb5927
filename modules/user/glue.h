#pragma once

#include "modules/user/declaration.h"

namespace clumen {

/// Values of the file's tunables, by name.
using Defines = std::map<std::string, int>;

/// A stage with its source and function set: the user's file, with its names made its own so that any two
/// files can share a kernel, and an adapter. Its coefficients are the parameters, and then for a warp the
/// size. A stage on Bayer data takes red's site as its one constant.
Stage fusable_stage(const Declaration& declaration, const Defines& defines);

/// The user's file as a program by itself.
CLSource standalone_source(const Declaration& declaration, const Defines& defines);

}  // namespace clumen

#pragma once

#include "modules/user/declaration.h"

namespace clumen {

/// Values of the file's tunables, by name.
using Defines = std::map<std::string, int>;

/// Whether a window's stage takes each of its planes whole. The planner writes out each tap of a window, and
/// for a wide one that takes many seconds to compile, and gains scalar code nothing.
bool reads_from_memory(const Declaration& declaration);

/// A stage with its source and function set: the user's file, with its names made its own so that any two
/// files can share a kernel, and an adapter. Its coefficients are the parameters, and then for a warp the
/// size. A stage on Bayer data takes red's site as its one constant.
Stage fusable_stage(const Declaration& declaration, const Defines& defines);

/// The user's file as a program by itself.
CLSource standalone_source(const Declaration& declaration, const Defines& defines);

}  // namespace clumen

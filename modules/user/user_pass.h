#pragma once

#include "modules/user/glue.h"

namespace clumen {

/// A pass that launches the file's kernel once for each sample of `planes`. Its coefficients are left to set.
Pass user_pass(const Declaration& declaration, const Defines& defines, const Planes& planes,
               const std::vector<int>& constants);

}  // namespace clumen

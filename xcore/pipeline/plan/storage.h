#pragma once

#include <clumen/pipeline/plan/plan.h>

namespace clumen {

/// Works out, from the steps, the buffers and how long each frame's pixels and statistics are needed.
void plan_storage(Plan& plan);

}  // namespace clumen

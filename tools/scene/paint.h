// The colours of the town's surfaces.
#pragma once

#include "tools/scene/solid.h"

namespace clumen::scene {

/// From 0 to 1, and the same for the same cell.
float random_at(int x, int y);
/// From 0 to 1, with detail at every scale under 1.
float clouds_at(float x, float y);

Vec paint_solid(const Solid& solid, Vec place, Vec normal);
Vec paint_paving(Vec place);

}  // namespace clumen::scene

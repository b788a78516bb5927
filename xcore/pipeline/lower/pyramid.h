// Smaller copies of planes, and the way back.
#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// The mean of each square of `factor` pixels, a power of two from 2, as a picture of that smaller size. An
/// odd size is rounded up at each halving, by repeating the edge. Subsampled chroma comes out on the same
/// grid as luma, as if it were centred. The first halving fuses with what comes before it.
Planes shrink(Graph& graph, Planes planes, int factor);

/// Planes that `shrink` made with `factor`, interpolated bilinearly onto `grid`, which is of the original
/// size and may be subsampled. It fuses with what follows.
Planes enlarge(Graph& graph, Planes planes, int factor, const Grid& grid);

}  // namespace clumen

#pragma once

#include <clumen/pipeline/dataflow.h>

namespace clumen {

/// Makes each linear stage do the work of its linear neighbours: gains after gains, a matrix after a matrix,
/// and the scaling of the input's and the output's codes. The stages that they replace stay, unread.
void fold_linear_stages(Dataflow& flow);

}  // namespace clumen

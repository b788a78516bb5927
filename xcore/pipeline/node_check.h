#pragma once

#include <clumen/pipeline/dataflow.h>

namespace clumen {

/// Throws, naming the node, if a handler has put it together wrongly. The planner relies on these rules.
void check_node(const Dataflow& flow, const Node& node, const std::vector<Grid>& outputs);

}  // namespace clumen

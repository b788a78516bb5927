#pragma once

#include <clumen/pipeline/graph.h>
#include <clumen/pipeline/lower/filter_table.h>

namespace clumen {

/// Whether `resize_at_once` can do a filter with these maps from output samples to input samples.
bool resizes_at_once(AxisMap x, AxisMap y);

/// Filters `plane` both ways in one step, with nothing in memory between.
Plane resize_at_once(Graph& graph, const std::string& label, const Plane& plane, const Grid& to,
                     Filter filter, AxisMap x, AxisMap y);

}  // namespace clumen

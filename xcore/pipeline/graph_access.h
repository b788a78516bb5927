#pragma once

#include <clumen/pipeline/dataflow.h>
#include <clumen/pipeline/graph.h>

namespace clumen {

/// The two ends of a graph's life, which are the planner's and no handler's.
struct GraphAccess {
    /// `output` is what the user asked for, which may be little or nothing.
    static Graph start(std::vector<FrameFormat> inputs, const FrameFormat& output, const Registry& registry,
                       std::map<std::string, int> choices = {}) {
        return {std::move(inputs), output, registry, std::move(choices)};
    }

    /// Converts `picture` to the output format.
    static Dataflow finish(Graph& graph, Picture picture) { return graph.finish(std::move(picture)); }
};

}  // namespace clumen

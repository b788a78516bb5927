// A finished Graph, as the planner reads it. Nodes are in an order in which they could run.
#pragma once

#include <variant>

#include <clumen/pipeline/handler.h>
#include <clumen/pipeline/picture.h>
#include <clumen/pipeline/survey.h>

namespace clumen {

struct PlaneInfo {
    enum class Origin {
        Input,     ///< `component` of input frame `source`.
        Computed,  ///< An output of node `source`.
        Shifted,   ///< Plane `source`, which is one of the above, at another frame.
        Feedback,  ///< As `Shifted` by -1, but its source may come later in the graph.
    };

    Grid grid;
    Origin origin = Origin::Computed;
    int source = -1;
    int component = 0;
    int frame_offset = 0;
    /// An input's numbers are read as they are, since the stage that reads them scales them.
    bool as_stored = false;
};

struct Node {
    /// Adds its inputs up, into statistics.
    struct Sum {
        Survey survey;
        /// The host adds the zones together.
        bool whole;
    };
    /// Writes its inputs, one for each component, to the output frame.
    struct Pack {
        /// The components that come as codes, with a half added for rounding.
        std::set<int> scaled;
    };

    std::variant<Stage, Pass, HostStep, HostPlanes, Sum, Pack> work;
    std::string label;
    std::vector<Operand> inputs;
    std::vector<int> outputs;
    Grid grid;
    /// Index into `Dataflow::handlers`; -1 for the planner's own.
    int handler = -1;
    /// Earlier nodes whose work has been folded into this one.
    std::vector<int> absorbed;

    template <typename Work>
    const Work* as() const {
        return std::get_if<Work>(&work);
    }
    template <typename Work>
    bool is() const {
        return std::holds_alternative<Work>(work);
    }
};

/// The choice, after each handler, of whether its picture goes through memory.
inline constexpr const char* cut_choice = "cut-after";

/// Statistics are known by the index of the node that makes them. The last node is the pack.
struct Dataflow {
    std::vector<FrameFormat> inputs;
    FrameFormat output;
    /// The output's, for regions of interest to follow. Nothing if they cannot.
    std::optional<Framing> framing;
    std::vector<PlaneInfo> planes;
    std::vector<Node> nodes;
    std::vector<Ref<CLImageHandler>> handlers;
    /// Those that no other handler applied.
    std::vector<Ref<CLImageHandler>> outer_handlers;
    std::vector<std::string> warnings;
    /// Planes that must go through memory, because the schedule cuts the chain there.
    std::set<int> stored_planes;
    /// The names and values that `Schedule::choices` may have.
    std::map<std::string, std::vector<int>> open_choices;

    /// The node that computes `plane` in the same frame, or -1.
    int producer(int plane) const {
        return planes[plane].origin == PlaneInfo::Origin::Computed ? planes[plane].source : -1;
    }

    /// The plane whose memory holds `plane`, at whatever frame.
    int unshifted(int plane) const { return planes[plane].frame_offset == 0 ? plane : planes[plane].source; }
};

/// The settings of each of `Dataflow::handlers`, at one moment.
using Snapshot = std::vector<std::shared_ptr<const Settings>>;

/// The ids of the planes that `node` reads: all of them, or those that it reads in one way.
inline std::vector<int> planes_read(const Node& node, std::optional<Operand::Access> access = {}) {
    std::vector<int> ids;
    for (const Operand& operand : node.inputs)
        for (const Plane& plane : operand.planes)
            if (!access || operand.access == access) ids.push_back(plane.id);
    return ids;
}

}  // namespace clumen

#include <algorithm>

#include <clumen/pipeline/plan/history.h>

namespace clumen {

void describe_history(const Plan& plan, PlanSummary& summary) {
    const Dataflow& flow = plan.flow;
    const auto blame = [&](const Node& node) {
        const std::string& name = node.handler < 0 ? node.label : flow.handlers[node.handler]->info().name;
        if (std::ranges::count(summary.unbounded, name) == 0) summary.unbounded.push_back(name);
    };
    // Any step may feed any later one through the metadata, so their reaches add up.
    for (const Step& step : plan.steps) {
        int reach = 0;
        for (const Binding& input : step.inputs) {
            reach = std::max(reach, -input.frame_offset);
            if (input.feedback) blame(flow.nodes[flow.producer(input.index)]);
        }
        const Node& node = flow.nodes[step.node];
        if (const auto* host = node.as<HostStep>()) {
            if (!host->history) blame(node);
            reach = (host->statistics ? std::max(-host->frame_offset, 0) : 0) + host->history.value_or(0);
        }
        summary.history += reach;
    }
}

}  // namespace clumen

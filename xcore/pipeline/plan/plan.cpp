#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/codegen/kernel_writer.h>
#include <clumen/pipeline/lower/endpoints.h>
#include <clumen/pipeline/plan/folding.h>
#include <clumen/pipeline/plan/grouping.h>
#include <clumen/pipeline/plan/history.h>
#include <clumen/pipeline/plan/shape.h>
#include <clumen/pipeline/plan/storage.h>

namespace clumen {
namespace {

using Kind = PlanSummary::Step::Kind;

/// Swaps in the coarse function of each stage that only an 8-bit output sees.
void take_shortcuts(Dataflow& flow) {
    // In limited range, values past black and white have codes of their own.
    const bool clips_at_white = flow.output.color.range == Range::Full;
    if (flow.output.pixels.bits() > 8) return;
    std::set<int> needed_precisely;
    for (const PlaneInfo& plane : flow.planes)
        if (plane.frame_offset != 0) needed_precisely.insert(plane.source);
    for (const Node& node : flow.nodes) {
        const auto* stage = node.as<Stage>();
        if (stage ? stage->function == output_clip_function : node.is<Node::Pack>() && clips_at_white)
            continue;
        for (const int plane : planes_read(node)) needed_precisely.insert(plane);
    }
    std::set<int> clipped;
    for (Node& node : flow.nodes) {
        auto* stage = std::get_if<Stage>(&node.work);
        if (!stage) continue;
        if (stage->function == output_clip_function && clipped.contains(planes_read(node).front()))
            stage->function = "copy_value";
        if (stage->coarse_function.empty() ||
            std::ranges::any_of(node.outputs, [&](int plane) { return needed_precisely.contains(plane); }))
            continue;
        stage->function = stage->coarse_function;
        clipped.insert(node.outputs.begin(), node.outputs.end());
    }
}

/// `text` as an OpenCL identifier.
std::string identifier(std::string_view text) {
    std::string name;
    for (const char c : lowercase(text)) {
        const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        if (plain || !name.ends_with('_')) name += plain ? c : '_';
    }
    return name.substr(0, 64);
}

/// The nodes whose work a kernel does.
std::set<int> nodes_done(const Dataflow& flow, const Fusion& fusion) {
    std::set<int> done(fusion.members.begin(), fusion.members.end());
    for (const int index : fusion.members)
        done.insert(flow.nodes[index].absorbed.begin(), flow.nodes[index].absorbed.end());
    return done;
}

std::vector<std::string> stage_labels(const Dataflow& flow, const Fusion& fusion) {
    std::vector<std::string> labels;
    std::set<int> unpacked;
    for (const int index : fusion.members) {
        for (const int plane : planes_read(flow.nodes[index])) {
            const Binding binding = binding_of(flow, plane);
            if (binding.kind == Binding::Kind::Input) unpacked.insert(binding.index);
        }
    }
    labels.reserve(unpacked.size() + fusion.members.size());
    for (const int input : unpacked)
        labels.push_back(formatted("unpack {}", flow.inputs[input].pixels.name()));
    // A handler's stages, and a conversion's, come close together but not always in a row.
    std::set<std::string> seen;
    int handler = -1;
    for (const int index : nodes_done(flow, fusion)) {
        const Node& node = flow.nodes[index];
        if (std::exchange(handler, node.handler) != node.handler) seen.clear();
        if (seen.insert(node.label).second) labels.push_back(node.label);
    }
    return labels;
}

/// Says how many groups a kernel has, and what each takes.
void share_out(GeneratedKernel& kernel, const Fusion& fusion, bool is_sum, const DeviceInfo& device,
               const Schedule& schedule) {
    const Extent blocks{divide_up(kernel.width, 2), divide_up(kernel.height, 2)};
    Extent& tile = kernel.shape.tile;
    if (fusion.shape.by_rows() && !is_sum)
        kernel.strip_height = tile.y = strip_height(fusion, blocks, device, schedule);
    kernel.groups = {divide_up(blocks.x, tile.x), divide_up(blocks.y, tile.y)};
    // Enough that every core gets one, however the runtime deals them.
    constexpr int groups_per_core = 8;
    if (kernel.strip_height)
        kernel.groups = {std::min(kernel.groups.x * kernel.groups.y,
                                  groups_per_core * std::max<int>(device.compute_units, 1)),
                         1};
}

std::string describe_shape(const Fusion& fusion, const GeneratedKernel& kernel) {
    const KernelShape& shape = kernel.shape;
    std::string text =
        formatted("{}x{}, {} lane{}, {}x{} pixels to a group of {}", kernel.width, kernel.height, shape.lanes,
                  shape.lanes > 1 ? "s" : "", 2 * shape.tile.x, 2 * shape.tile.y, shape.group_size);
    if (!fusion.tiles.empty())
        text += formatted(", {} phases through {} KiB of local memory", fusion.halos.size(),
                          divide_up(fusion.local_floats, 256));
    if (!fusion.inlined.empty()) text += ", inlined windows";
    return text;
}

Step fused_step(const Dataflow& flow, const Fusion& fusion, const std::set<int>& wanted,
                const DeviceInfo& device, const Schedule& schedule) {
    std::vector<std::string> labels = stage_labels(flow, fusion);
    const std::string& first = flow.nodes[*nodes_done(flow, fusion).begin()].label;
    const std::string name =
        identifier(first == labels.back() ? formatted("run {}", first)
                                          : formatted("run {} to {}", first, labels.back()));
    Step step = write_kernel(flow, fusion, wanted, name);
    share_out(*step.generated, fusion, flow.nodes[fusion.roots.back()].is<Node::Sum>(), device, schedule);
    step.summary = {Kind::Fused, name, std::move(labels), describe_shape(fusion, *step.generated),
                    step.generated->source};
    return step;
}

Step lone_step(const Dataflow& flow, const Node& node) {
    Step step{.summary = {node.is<Pass>() ? Kind::Pass : Kind::Host, node.label, {node.label}}};
    if (const auto* host = node.as<HostStep>(); host && host->statistics)
        step.summary.shape = formatted("on the statistics of frame N{:+}", host->frame_offset);
    for (const int plane : planes_read(node)) step.inputs.push_back(binding_of(flow, plane));
    for (const int plane : node.outputs) step.outputs.push_back(binding_of(flow, plane));
    if (const auto* pass = node.as<Pass>()) {
        step.coefficients = {pass->coefficients};
        step.statistics = {pass->statistics};
    }
    return step;
}

}  // namespace

Binding binding_of(const Dataflow& flow, int plane) {
    const PlaneInfo& shifted = flow.planes[plane];
    const PlaneInfo& stored = flow.planes[flow.unshifted(plane)];
    if (stored.origin == PlaneInfo::Origin::Input)
        return {Binding::Kind::Input, stored.source,
                flow.inputs[stored.source].pixels.components()[stored.component].plane, shifted.frame_offset};
    return {Binding::Kind::Buffer, flow.unshifted(plane), 0, shifted.frame_offset,
            shifted.origin == PlaneInfo::Origin::Feedback};
}

PlanSummary Plan::summary() const {
    PlanSummary result{.inputs = flow.inputs,
                       .output = flow.output,
                       .latency = latency(),
                       .input_lifetime = input_lifetime,
                       .warnings = flow.warnings,
                       .autotuned = autotuned};
    for (const Step& step : steps) result.steps.push_back(step.summary);
    describe_history(*this, result);
    return result;
}

Plan make_plan(Dataflow flow, const DeviceInfo& device, const Schedule& schedule) {
    take_shortcuts(flow);
    if (schedule.fuse) fold_linear_stages(flow);
    const std::vector<Group> groups = group_nodes(flow, device, schedule);
    std::set<int> wanted;
    for (const Group& group : groups)
        for (const int member : group.fusion ? group.fusion->members : std::vector{group.node})
            for (const int plane : planes_read(flow.nodes[member])) wanted.insert(flow.unshifted(plane));

    Plan plan{.flow = std::move(flow)};
    for (const Group& group : groups) {
        plan.steps.push_back(group.fusion ? fused_step(plan.flow, *group.fusion, wanted, device, schedule)
                                          : lone_step(plan.flow, plan.flow.nodes[group.node]));
        plan.steps.back().node = group.node;
        plan.steps.back().delay = group.delay;
    }
    plan_storage(plan);
    return plan;
}

}  // namespace clumen

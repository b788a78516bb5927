#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/dataflow.h>
#include <clumen/pipeline/graph.h>
#include <clumen/pipeline/intake.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/endpoints.h>
#include <clumen/pipeline/lower/warp.h>
#include <clumen/pipeline/node_check.h>
#include <clumen/pipeline/regions.h>
#include <clumen/pipeline/shared_coefficients.h>

namespace clumen {

using Origin = PlaneInfo::Origin;

namespace {

/// Whether a handler made `after` in a way that its `framing` does not tell.
bool is_bent(const Picture& before, const Picture& after) {
    const auto maps = [](const Picture& picture) {
        return std::ranges::count_if(picture.pending_warps,
                                     [](const Warp& warp) { return warp.map.has_value(); });
    };
    const bool resized = after.width != before.width || after.height != before.height;
    return maps(after) > maps(before) || (resized && after.pending_warps.empty());
}

}  // namespace

struct Graph::State {
    Dataflow flow;
    FrameFormat requested;
    const Registry& registry;
    std::map<std::string, int> choices;
    size_t inputs_taken = 0;
    int handler = -1;
    bool finishing = false;
    std::map<std::type_index, std::any> shared;

    std::string label(const std::string& given) const {
        return given.empty() && handler >= 0 ? flow.handlers[handler]->info().name : given;
    }

    Plane add_plane(const PlaneInfo& info) {
        flow.planes.push_back(info);
        return {static_cast<int>(flow.planes.size()) - 1, info.grid};
    }

    Planes add_node(Node node, const std::vector<Grid>& outputs) {
        node.label = label(node.label);
        node.handler = handler;
        check_node(flow, node, outputs);
        Planes planes;
        for (const Grid& grid : outputs) {
            planes.push_back(add_plane({grid, Origin::Computed, static_cast<int>(flow.nodes.size())}));
            node.outputs.push_back(planes.back().id);
        }
        flow.nodes.push_back(std::move(node));
        return planes;
    }

    Statistics last_node() const { return {static_cast<int>(flow.nodes.size()) - 1}; }

    Statistics add_sum(Node::Sum sum, std::string name) {
        Planes planes = sum.survey.planes;
        planes.insert(planes.end(), sum.survey.occasional.begin(), sum.survey.occasional.end());
        if (sum.survey.histogram) planes.push_back(*sum.survey.histogram);
        Node node{.work = std::move(sum),
                  .label = std::move(name),
                  .grid = planes.empty() ? Grid{} : planes[0].grid};
        for (const Plane& plane : planes) node.inputs.push_back(Operand::point({plane}));
        add_node(std::move(node), {});
        return last_node();
    }

    /// `plane`, copied unless it is computed in this frame and so would be stored as floats.
    Plane computed(Graph& graph, const Plane& plane) const {
        if (flow.planes.at(plane.id).origin == Origin::Computed) return plane;
        return graph.add_each(core_stage("copy", "copy_value"), {plane}).front();
    }
};

Graph::Graph(std::vector<FrameFormat> inputs, const FrameFormat& output, const Registry& registry,
             std::map<std::string, int> choices)
    : state_(new State{{.inputs = std::move(inputs)}, output, registry, std::move(choices)}) {
    for (FrameFormat& input : state_->flow.inputs) input = input.with_defaults();
}

Graph::~Graph() = default;

Picture Graph::take_input() {
    const auto& inputs = state_->flow.inputs;
    const int index = static_cast<int>(state_->inputs_taken++);
    if (state_->inputs_taken > inputs.size())
        fail(ErrorCode::InvalidArgument, "{} needs at least {} input{}, but the pipeline has {}",
             state_->handler < 0 ? "a pipeline" : state_->label({}), index + 1, index ? "s" : "",
             inputs.size());
    const FrameFormat& input = inputs[index];
    Planes planes;
    for (int c = 0; c < std::ssize(input.pixels.components()); ++c)
        planes.push_back(state_->add_plane(
            {{input.width, input.height, input.pixels.subsampling(c)}, Origin::Input, index, c}));
    Picture picture = upright_picture(*this, input, std::move(planes));
    const InputIntake& intake = shared<InputIntake>();
    return intake.prepare ? intake.prepare(index, std::move(picture)) : picture;
}

const FrameFormat& Graph::requested_output() const noexcept {
    return state_->requested;
}

Picture Graph::apply(const Ref<CLImageHandler>& handler, Picture picture) {
    const HandlerInfo& info = handler->info();
    const auto& models = info.accepts.models;
    if (models == std::vector{ColorModel::Mosaic} && picture.model != ColorModel::Mosaic)
        fail(ErrorCode::InvalidArgument, "{} needs Bayer data, but the picture that reaches it is {}",
             info.name, to_string(picture.model));
    picture = convert(std::move(picture), info.accepts);

    state_->flow.handlers.push_back(handler);
    if (state_->handler < 0) state_->flow.outer_handlers.push_back(handler);
    const int outer = std::exchange(state_->handler, static_cast<int>(state_->flow.handlers.size()) - 1);
    const size_t first_node = state_->flow.nodes.size();
    const size_t inputs_before = state_->inputs_taken;
    const Picture before = picture;
    picture = handler->expand(*this, std::move(picture), *handler->settings());
    if (outer < 0 && (is_bent(before, picture) || state_->inputs_taken != inputs_before)) {
        auto& trail = shared<RegionTrail>();
        ++trail.bends;
        if (!std::exchange(trail.carried, false)) trail.lost_in = info.name;
    }
    const bool is_innermost = state_->flow.handlers.back() == handler;
    if (is_innermost && state_->flow.nodes.size() > first_node && choose(cut_choice, {0, 1}))
        for (const Plane& plane : picture.all_planes()) state_->flow.stored_planes.insert(plane.id);
    state_->handler = outer;
    picture.applied.insert(info.name);
    return picture;
}

Picture Graph::convert(Picture picture, const Accepts& accepts) {
    const auto& models = accepts.models;
    if (picture.model == ColorModel::Mosaic && !models.empty() &&
        !std::ranges::count(models, picture.model)) {
        const auto& handlers = state_->registry.handlers();
        const auto developer = std::ranges::find_if(handlers, &HandlerInfo::develops_mosaic);
        if (developer == handlers.end())
            fail(ErrorCode::Unsupported, "the registry has no handler that develops Bayer data");
        if (!state_->finishing && picture.applied.empty())
            warn(
                "Bayer data was only demosaiced, so it will look dark and green; to develop it, start with "
                "'isp !'");
        picture = apply(developer->create(*developer), std::move(picture));
    }
    return convert_for_handler(*this, std::move(picture), accepts);
}

Picture Graph::warp(Picture picture, Warp warp) {
    warp.label = state_->label(warp.label);
    if (warp.map) {
        // The stage is added later, perhaps while another handler expands, but it needs this one's settings.
        warp.map->coefficients.handler = state_->handler;
        if (!warp.filter) warp.filter = Filter::Bicubic;
    }
    if (warp.filter)
        picture = convert(std::move(picture), {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray},
                                               .composes_warps = true});
    return defer_warp(std::move(picture), std::move(warp));
}

Planes Graph::add(Stage stage) {
    const bool has_input = !stage.inputs.empty() && !stage.inputs[0].planes.empty();
    const Grid grid = stage.grid.value_or(has_input ? stage.inputs[0].planes[0].grid : Grid{});
    const std::vector<Grid> outputs(std::max(stage.outputs, 0), grid);
    if (stage.coefficients.handler < 0) stage.coefficients.handler = state_->handler;
    Node node{.label = stage.label, .inputs = stage.inputs, .grid = grid};
    node.work = std::move(stage);
    return state_->add_node(std::move(node), outputs);
}

Planes Graph::add_each(const Stage& stage, const Planes& planes) {
    Planes results;
    Stage one = stage;
    one.coefficients = shareable(stage.coefficients);
    for (const Plane& plane : planes) {
        one.inputs = {Operand::point({plane})};
        results.push_back(add(one).front());
    }
    return results;
}

Graph::PassResult Graph::add(Pass pass) {
    Node node{.label = pass.label};
    for (const Plane& plane : pass.inputs) {
        const PlaneInfo info = state_->flow.planes.at(plane.id);
        const bool in_frame = info.origin == Origin::Input ||
                              (info.origin == Origin::Shifted && state_->flow.producer(info.source) < 0);
        node.inputs.push_back(Operand::anywhere(in_frame ? state_->computed(*this, plane) : plane));
    }
    const std::vector<Grid> outputs = pass.outputs;
    pass.coefficients.handler = state_->handler;
    node.work = std::move(pass);
    Planes planes = state_->add_node(std::move(node), outputs);
    return {std::move(planes), state_->last_node()};
}

void Graph::add(HostStep step) {
    std::string label = step.label;
    state_->add_node({std::move(step), std::move(label)}, {});
}

Planes Graph::add(HostPlanes planes) {
    std::string label = planes.label;
    const std::vector<Grid> outputs = planes.grids;
    return state_->add_node({std::move(planes), std::move(label)}, outputs);
}

Statistics Graph::sum(const Planes& planes) {
    constexpr int blocks_down = 8;
    const Grid grid = planes.empty() ? Grid{1, 1} : planes[0].grid;
    const Zones zones =
        Zones::covering(grid.width, grid.height, grid.height / (2 * blocks_down) + 1, blocks_down);
    return state_->add_sum({{zones, planes}, true}, "sum");
}

Statistics Graph::add(Survey survey) {
    return state_->add_sum({std::move(survey), false}, "survey");
}

std::any& Graph::shared_slot(std::type_index type) {
    return state_->shared[type];
}

Plane Graph::at_frame(const Plane& plane, int frame_offset) {
    if (frame_offset == 0) return plane;
    const bool shifted = state_->flow.planes.at(plane.id).frame_offset != 0;
    const Plane source = shifted ? state_->computed(*this, plane) : plane;
    return state_->add_plane({plane.grid, Origin::Shifted, source.id, 0, frame_offset});
}

Plane Graph::feedback(const Grid& grid) {
    return state_->add_plane({grid, Origin::Feedback, -1, 0, -1});
}

void Graph::feed(const Plane& feedback, const Plane& next) {
    if (state_->flow.planes.at(feedback.id).origin != Origin::Feedback || feedback.grid != next.grid)
        fail(ErrorCode::Internal, "{}: feed takes a feedback plane and one on the same grid",
             state_->label({}));
    const int source = state_->computed(*this, next).id;
    state_->flow.planes[feedback.id].source = source;
}

int Graph::choose(const std::string& name, std::vector<int> values) {
    if (values.empty()) fail(ErrorCode::Internal, "{}: choice '{}' has no values", state_->label({}), name);
    // Numbered among those of its own kind, so that a stage added elsewhere leaves stored choices good.
    const auto& handlers = state_->flow.handlers;
    const std::string kind = state_->label({});
    const auto earlier = std::count_if(handlers.begin(), handlers.begin() + std::max(state_->handler, 0),
                                       [&](const auto& other) { return other->info().name == kind; });
    const std::string key = formatted("{}#{}.{}", kind, earlier, name);
    const auto chosen = state_->choices.find(key);
    const bool valid = chosen != state_->choices.end() && std::ranges::count(values, chosen->second) > 0;
    const int value = valid ? chosen->second : values.front();
    state_->flow.open_choices[key] = std::move(values);
    return value;
}

void Graph::warn(std::string message) {
    state_->flow.warnings.push_back(std::move(message));
}

Dataflow Graph::finish(Picture picture) {
    Dataflow& flow = state_->flow;
    if (const std::string& advice = shared<SpareInputs>().advice; state_->inputs_taken != flow.inputs.size())
        fail(ErrorCode::InvalidArgument, "{} inputs were given, but the pipeline's handlers use only {}{}{}",
             flow.inputs.size(), state_->inputs_taken, advice.empty() ? "" : "; ", advice);
    for (const PlaneInfo& plane : flow.planes)
        if (plane.source < 0) fail(ErrorCode::Internal, "a handler made a feedback plane and never fed it");

    state_->finishing = true;
    flow.output = complete_output(picture, flow.inputs.front(), state_->requested);
    if (shared<RegionTrail>().lost_in.empty()) flow.framing = picture.framing;
    Node pack{.work = Node::Pack{},
              .label = formatted("pack {}", flow.output.pixels.name()),
              .grid = {picture.width, picture.height}};
    for (const Plane& plane : output_planes(*this, std::move(picture), flow.inputs.front(), flow.output))
        pack.inputs.push_back(Operand::block({plane}));
    state_->add_node(std::move(pack), {});
    return std::move(flow);
}

}  // namespace clumen

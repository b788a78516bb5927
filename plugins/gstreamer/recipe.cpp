#include "plugins/gstreamer/recipe.h"

#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/graph_access.h>
#include <clumen/pipeline/intake.h>
#include <clumen/pipeline/parser.h>
#include <clumen/pipeline/regions.h>

#include "plugins/gstreamer/boundary.h"

namespace clumen::gst {
namespace {

Picture take_in(Graph& graph, Picture picture, const Intake& intake) {
    if (intake.drops_alpha) picture.alpha.reset();
    if (intake.margin_x == 0 && intake.margin_y == 0) return picture;
    Warp crop{.label = "intake",
              .width = picture.width - intake.margin_x,
              .height = picture.height - intake.margin_y,
              .x = {1, 1.0 * intake.margin_x},
              .y = {1, 1.0 * intake.margin_y}};
    return graph.warp(std::move(picture), std::move(crop));
}

class IntakeHandler : public CLImageHandler {
public:
    explicit IntakeHandler(Input input)
        : CLImageHandler({.name = "intake", .accepts = {.composes_warps = true}}), input_(std::move(input)) {}

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        graph.shared<InputIntake>().prepare = [this, &graph](size_t index, Picture other) {
            return take_in(graph, std::move(other), input_[index].intake);
        };
        return take_in(graph, std::move(picture), input_.front().intake);
    }

private:
    Input input_;
};

/// Whether `map` lays `to` pixels over all of `from`.
bool spans(const AxisMap& map, int from, int to) {
    return std::abs(map.scale * to - from) + std::abs(map.offset - (map.scale - 1) / 2) < 1e-6;
}

/// What one handler did to a picture of `width` by `height`, on which `pending` warps were waiting.
Geometry geometry_of(const Picture& after, int width, int height, size_t pending) {
    const bool same_size = after.width == width && after.height == height;
    for (size_t i = pending; i < after.pending_warps.size(); ++i) {
        const Warp& warp = after.pending_warps[i];
        if (warp.map || warp.transpose || !spans(warp.x, width, warp.width) ||
            !spans(warp.y, height, warp.height))
            return Geometry::Moved;
        width = warp.width;
        height = warp.height;
    }
    if (same_size) return Geometry::Kept;
    return after.width == width && after.height == height ? Geometry::Stretched : Geometry::Moved;
}

}  // namespace

std::vector<FrameFormat> formats_of(const Input& input) {
    std::vector<FrameFormat> formats(input.size());
    std::ranges::transform(input, formats.begin(), &Source::format);
    return formats;
}

Recipe::Recipe(std::string description) : description_(std::move(description)) {
    const std::vector<PipelineLink> made = Pipeline::parse(description_, registry_);
    // Only the text says what a `kernel` file's own parameters were set to.
    const std::vector<ParsedHandler> parsed = parse_pipeline(description_);
    std::set<std::string> taken;
    for (const PipelineLink& link : made) taken.insert(link.label);
    for (size_t i = 0; i < made.size(); ++i) {
        std::string name = made[i].label;
        for (int n = 1; name.empty(); ++n) {
            const std::string candidate = parsed[i].name + (n > 1 ? std::to_string(n) : "");
            if (taken.insert(candidate).second) name = candidate;
        }
        links_.push_back(make_ref<Link>(name, made[i].handler, parsed[i].parameters));
    }
}

Recipe::Recipe(const HandlerInfo& info) : description_(info.name) {
    Registry one;
    one.add(info);
    links_.push_back(make_ref<Link>(info.name, one.create(info.name)));
}

unsigned Recipe::version() const {
    unsigned sum = 0;
    for (const Ref<Link>& link : links_) sum += link->handler()->structure_version();
    return sum;
}

void Recipe::check() const {
    for (const Ref<Link>& link : links_) link->check();
}

std::vector<Ref<CLImageHandler>> Recipe::handlers(const Input& input) const {
    std::vector<Ref<CLImageHandler>> all;
    if (std::ranges::any_of(input, [](const Source& source) { return source.intake != Intake{}; }))
        all.emplace_back(make_ref<IntakeHandler>(input));
    for (const Ref<Link>& link : links_) all.push_back(link->handler());
    return all;
}

Outline Recipe::outline(const Input& input, const FrameFormat& requested) const {
    Graph graph = GraphAccess::start(formats_of(input), requested, registry_);
    Picture picture = graph.take_input();
    Geometry geometry = Geometry::Kept;
    for (const Ref<CLImageHandler>& handler : handlers(input)) {
        const int width = picture.width;
        const int height = picture.height;
        const size_t pending = handler->info().accepts.composes_warps ? picture.pending_warps.size() : 0;
        picture = graph.apply(handler, std::move(picture));
        geometry = std::max(geometry, geometry_of(picture, width, height, pending));
    }
    Dataflow flow = GraphAccess::finish(graph, std::move(picture));
    const bool is_straight = graph.shared<RegionTrail>().bends == 0;
    return {flow.output, geometry, std::move(flow.warnings), is_straight ? flow.framing : std::nullopt};
}

bool Recipe::wants_more(Input input) const {
    constexpr size_t most_inputs = 8;
    for (const size_t given = input.size(); input.size() <= most_inputs; input.push_back(input.back()))
        if (failure_of([&] { outline(input); }).empty()) return input.size() > given;
    return false;
}

Habits Recipe::probe() const {
    const auto attempt = [&](const FrameFormat& input, const FrameFormat& requested) {
        std::optional<Outline> found;
        failure_of([&] { found = outline({Source{input}}, requested); });
        return found;
    };
    // Sizes that nobody would give as a parameter.
    const FrameFormat color{"rgb", 646, 486};
    const FrameFormat bayer{"rggb10", color.width, color.height};
    const auto from_color = attempt(color, {});
    const auto from_bayer = attempt(bayer, {});
    const auto& any = from_color ? from_color : from_bayer;
    if (!any) return {};

    Habits found{.needs_bayer = !from_color, .prefers_bayer = !from_color};
    // A warning that only colour brings on says that the chain has nothing to do with it.
    if (from_color && from_bayer)
        found.prefers_bayer = std::ranges::any_of(from_color->warnings, [&](const std::string& warning) {
            return std::ranges::count(from_bayer->warnings, warning) == 0;
        });
    if (attempt(from_color ? color : bayer, {.width = 326, .height = 246}))
        found.size = Habits::Size::Follows;
    else if (any->output.width == color.width && any->output.height == color.height)
        found.size = Habits::Size::Kept;
    return found;
}

Habits Recipe::habits() const {
    const std::scoped_lock lock(mutex_);
    if (const unsigned now = version(); !habits_ || habits_->first != now) habits_ = {now, probe()};
    return habits_->second;
}

Pipeline Recipe::pipeline(const Ref<CLContext>& context, const Input& input,
                          const PipelineOptions& options) const {
    // A pipeline takes its handlers from a registry, so ours join one under names of their own.
    Registry registry = registry_;
    std::vector<std::string> names;
    for (const Ref<CLImageHandler>& handler : handlers(input)) {
        names.push_back(formatted("#{}", names.size()));
        registry.add({.name = names.back(), .create = [handler](const HandlerInfo&) { return handler; }});
    }
    return {context, join(names, " ! "), options, registry};
}

}  // namespace clumen::gst

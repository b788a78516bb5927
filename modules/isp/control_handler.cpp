#include "modules/isp/control_handler.h"

#include <algorithm>
#include <deque>

#include <clumen/base/text.h>

#include "modules/isp/shading_view.h"

namespace clumen {
namespace {

/// What a graph's control handlers leave for each other.
struct Shared {
    std::optional<Probe> probe;
    std::set<std::string, std::less<>> members;
    /// The last member's output.
    Planes planes;
    /// By file and options.
    std::map<std::pair<std::string, std::string>, std::shared_ptr<VendorAlgorithm>> algorithms;
};

/// Gives a loop each frame's statistics, together with how the measured frame was taken.
struct LoopRunner {
    ControlLoop fresh;
    std::optional<Probe> probe;
    std::shared_ptr<VendorAlgorithm> algorithm;
    ControlLoop loop;
    std::deque<Capture> captures;

    void operator()(const FrameState& frame, std::span<const int64_t> integers) {
        if (frame.index == 0) {
            loop = fresh;
            captures.clear();
            if (algorithm) algorithm->restart();
        }
        if (!probe) return loop(frame, nullptr);
        captures.push_back(frame.capture);
        if (std::ssize(captures) > 1 - HostStep::usual_lag) captures.pop_front();
        const FrameStatistics statistics =
            probe->read(integers, frame.index + 1 - std::ssize(captures), captures.front());
        loop(frame, &statistics);
    }
};

}  // namespace

ControlLink::ControlLink(Graph& graph, const Picture& input, std::string name)
    : graph_(graph), input_(input), name_(std::move(name)) {
    const Shared& shared = graph.shared<Shared>();
    if (std::ranges::equal(shared.planes, input.planes, {}, &Plane::id, &Plane::id) &&
        !shared.members.contains(name_)) {
        probe_ = shared.probe;
        members_ = shared.members;
    } else {
        probe_.emplace(graph, input);
    }
}

ZoneShading ControlLink::shading(std::shared_ptr<const Tuning> tuning) const {
    if (input_.applied.contains("lens-shading")) return {};
    const auto& ahead = graph_.shared<ShadingAhead>();
    return {std::move(tuning), view_of(input_, ahead.area), ahead.strength};
}

VendorStep ControlLink::vendor_step(const Settings& settings, VendorAlgorithm::Step step) {
    if (!settings.is_set("algorithm")) return {};
    const std::pair key(settings.text("algorithm"), settings.text("algorithm-options"));
    auto& algorithm = graph_.shared<Shared>().algorithms[key];
    if (!algorithm) own_algorithm_ = algorithm = std::make_shared<VendorAlgorithm>(key.first, key.second);
    algorithm->require(step, name_);
    return [algorithm, step](const FrameState& frame, const FrameStatistics& statistics,
                             const SensorLimits& limits) {
        return algorithm->run(step, frame.index, frame.capture.settings, statistics, limits);
    };
}

void ControlLink::warn_of_unused(const Settings& settings, std::initializer_list<const char*> names) {
    for (const char* name : names)
        if (settings.is_set(name))
            graph_.warn(formatted("{}: {} has no effect with algorithm=", name_, name));
}

void ControlLink::add_loop(ControlLoop loop, bool measured, bool adapts) {
    graph_.add(HostStep{.label = name_ + " control",
                        .statistics = measured ? std::optional(probe().statistics()) : std::nullopt,
                        .run = LoopRunner{std::move(loop), measured ? probe_ : std::nullopt, own_algorithm_},
                        .history = adapts ? std::nullopt : std::optional(0)});
}

Picture ControlLink::pass_on(Picture output) {
    auto& shared = graph_.shared<Shared>();
    shared.probe = probe_;
    shared.members = members_;
    shared.members.insert(name_);
    shared.planes = output.planes;
    return output;
}

void ControlHandler::set(std::string_view name, const Value& value) {
    TunedHandler::set(name, value);
    const std::scoped_lock lock(mutex_);
    if (name == "mode" && unplanned_modes_.contains(to_string(settings()->value("mode")))) ++replans_;
}

unsigned ControlHandler::structure_version() const {
    const std::scoped_lock lock(mutex_);
    return TunedHandler::structure_version() + replans_;
}

void ControlHandler::replan_for(std::set<std::string> modes) {
    const std::scoped_lock lock(mutex_);
    unplanned_modes_ = std::move(modes);
}

std::vector<std::filesystem::path> ControlHandler::files() const {
    std::vector<std::filesystem::path> all = TunedHandler::files();
    if (const auto now = settings(); now->is_set("algorithm")) all.emplace_back(now->text("algorithm"));
    return all;
}

SensorLimits limits_of(const FrameState& frame) {
    return frame.capture.control ? frame.capture.control->limits() : SensorLimits{};
}

std::vector<Parameter> with_control_parameters(std::vector<Parameter> own) {
    own.push_back({.name = "algorithm",
                   .type = Parameter::Type::Text,
                   .help = "A shared object that decides in mode=auto; else the built-in algorithm does"});
    own.push_back({.name = "algorithm-options",
                   .type = Parameter::Type::Text,
                   .help = "Text for the algorithm to interpret",
                   .initial = ""});
    own.push_back(tuning_parameter());
    return own;
}

Parameter region_parameter(std::string help, const Region& initial) {
    return {.name = "region",
            .type = Parameter::Type::List,
            .help = std::move(help) + ": x, y, width and height, as parts of the picture",
            .initial = std::vector{initial.x, initial.y, initial.width, initial.height},
            .maximum = 1,
            .lengths = {4},
            .live = true};
}

Region region_of(const Settings& settings) {
    const std::vector<double>& numbers = settings.list("region");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace clumen

#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/graph_access.h>
#include <clumen/pipeline/parser.h>

namespace clumen {

Chain::Chain(std::string_view description, Registry registry) : registry_(std::move(registry)) {
    for (const ParsedHandler& parsed : parse_pipeline(description)) {
        PipelineLink link{.handler = registry_.create(parsed.name)};
        std::set<std::string> given;
        for (const auto& [name, value] : parsed.parameters) {
            if (!given.insert(name).second)
                fail(ErrorCode::InvalidArgument, "{}: {} is given twice", parsed.name, name);
            if (name == "name")
                link.label = value;
            else
                link.handler->set(name, value);
        }
        if (!link.label.empty() && std::ranges::count(links_, link.label, &PipelineLink::label) > 0)
            fail(ErrorCode::InvalidArgument, "two handlers are labelled '{}'", link.label);
        link.handler->check();
        links_.push_back(std::move(link));
    }
}

Dataflow Chain::expand(const std::vector<FrameFormat>& inputs, const FrameFormat& output,
                       const std::map<std::string, int>& choices) const {
    const std::scoped_lock lock(changing_);
    // Parameters may have been set since the description was read.
    for (const PipelineLink& link : links_) link.handler->check();
    Graph graph = GraphAccess::start(inputs, output, registry_, choices);
    Picture picture = graph.take_input();
    for (const PipelineLink& link : links_) picture = graph.apply(link.handler, std::move(picture));
    return GraphAccess::finish(graph, std::move(picture));
}

Ref<CLImageHandler> Chain::find(std::string_view name) const {
    std::vector<std::string> names;
    for (const PipelineLink& link : links_) {
        if (!link.label.empty() && link.label == name) return link.handler;
        names.push_back(link.label.empty() ? link.handler->info().name : link.label);
    }
    for (const PipelineLink& link : links_)
        if (link.handler->info().name == name) return link.handler;
    fail(ErrorCode::InvalidArgument, "the pipeline has no handler '{}'; {}", name,
         names.empty() ? "it is empty" : suggest(name, names));
}

std::vector<std::filesystem::path> Chain::files() const {
    std::vector<std::filesystem::path> all;
    for (const PipelineLink& link : links_)
        for (const auto& file : link.handler->files())
            if (std::ranges::count(all, file) == 0) all.push_back(file);
    return all;
}

void Chain::set(const std::vector<ParameterChange>& changes) {
    for (const ParameterChange& change : changes) {
        const Ref<CLImageHandler> handler = find(change.handler);
        const std::vector<Parameter> parameters = handler->parameters();
        const Parameter& declared = find_parameter(parameters, handler->info().name, change.parameter);
        if (change.value != Value()) declared.check(change.value, handler->info().name);
    }
    const std::scoped_lock lock(changing_);
    for (const ParameterChange& change : changes) find(change.handler)->set(change.parameter, change.value);
}

std::optional<Snapshot> Chain::snapshot(const Dataflow& flow, unsigned version) const {
    const std::scoped_lock lock(changing_);
    Snapshot settings;
    for (const auto& handler : flow.handlers) settings.push_back(handler->settings());
    return structure_version() == version ? std::optional(std::move(settings)) : std::nullopt;
}

void Chain::configured() const {
    for (const PipelineLink& link : links_) link.handler->configured();
}

bool Chain::roll_back(const Error& failure) const {
    return std::ranges::count_if(
               links_, [&](const PipelineLink& link) { return link.handler->roll_back(failure); }) > 0;
}

unsigned Chain::structure_version() const {
    unsigned version = 0;
    for (const PipelineLink& link : links_) version += link.handler->structure_version();
    return version;
}

}  // namespace clumen

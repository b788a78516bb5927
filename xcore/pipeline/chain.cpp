#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/chain.h>
#include <clumen/pipeline/graph.h>
#include <clumen/pipeline/parser.h>

namespace clumen {

Chain::Chain(std::string_view description, Registry registry) : registry_(std::move(registry)) {
    for (const ParsedHandler& parsed : parse_pipeline(description)) {
        Link link{.handler = registry_.create(parsed.name)};
        std::set<std::string> given;
        for (const auto& [name, value] : parsed.parameters) {
            if (!given.insert(name).second)
                fail(ErrorCode::InvalidArgument, "{}: {} is given twice", parsed.name, name);
            if (name == "name")
                link.label = value;
            else
                link.handler->set(name, value);
        }
        if (!link.label.empty() && std::ranges::count(links_, link.label, &Link::label) > 0)
            fail(ErrorCode::InvalidArgument, "two handlers are labelled '{}'", link.label);
        link.handler->check();
        links_.push_back(std::move(link));
    }
}

Dataflow Chain::expand(const std::vector<FrameFormat>& inputs, const FrameFormat& output,
                       const std::map<std::string, int>& choices) const {
    Graph graph(inputs, output, registry_, choices);
    Picture picture = graph.take_input();
    for (const Link& link : links_) picture = graph.apply(link.handler, std::move(picture));
    return graph.finish(std::move(picture));
}

Ref<CLImageHandler> Chain::find(std::string_view name) const {
    std::vector<std::string> names;
    for (const Link& link : links_) {
        if (!link.label.empty() && link.label == name) return link.handler;
        names.push_back(link.label.empty() ? link.handler->info().name : link.label);
    }
    for (const Link& link : links_)
        if (link.handler->info().name == name) return link.handler;
    fail(ErrorCode::InvalidArgument, "the pipeline has no handler '{}'; {}", name,
         names.empty() ? "it is empty" : suggest(name, names));
}

void Chain::poll() const {
    for (const Link& link : links_) link.handler->poll();
}

void Chain::configured() const {
    for (const Link& link : links_) link.handler->configured();
}

bool Chain::roll_back(const Error& failure) const {
    return std::ranges::count_if(links_, [&](const Link& link) { return link.handler->roll_back(failure); }) >
           0;
}

unsigned Chain::structure_version() const {
    unsigned version = 0;
    for (const Link& link : links_) version += link.handler->structure_version();
    return version;
}

}  // namespace clumen

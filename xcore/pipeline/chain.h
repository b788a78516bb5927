#pragma once

#include <clumen/pipeline/dataflow.h>
#include <clumen/pipeline/registry.h>

namespace clumen {

/// The handlers that a pipeline string names, with their parameters set.
class Chain {
public:
    Chain(std::string_view description, Registry registry);

    Dataflow expand(const std::vector<FrameFormat>& inputs, const FrameFormat& output,
                    const std::map<std::string, int>& choices = {}) const;

    /// By label, or else by kind.
    Ref<CLImageHandler> find(std::string_view name) const;

    /// Changes whenever `expand` might give another graph.
    unsigned structure_version() const;

    /// See `CLImageHandler::poll`.
    void poll() const;
    void configured() const;
    bool roll_back(const Error& failure) const;

private:
    struct Link {
        std::string label;
        Ref<CLImageHandler> handler;
    };

    Registry registry_;
    std::vector<Link> links_;
};

}  // namespace clumen

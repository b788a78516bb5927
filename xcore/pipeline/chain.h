#pragma once

#include <clumen/pipeline/dataflow.h>
#include <clumen/pipeline/pipeline.h>

namespace clumen {

/// The handlers that a pipeline string names, with their parameters set.
class Chain {
public:
    Chain(std::string_view description, Registry registry);

    Dataflow expand(const std::vector<FrameFormat>& inputs, const FrameFormat& output,
                    const std::map<std::string, int>& choices = {}) const;

    const std::vector<PipelineLink>& links() const { return links_; }
    std::vector<std::filesystem::path> files() const;

    /// By label, or else by kind.
    Ref<CLImageHandler> find(std::string_view name) const;

    /// Changes whenever `expand` might give another graph.
    unsigned structure_version() const;

    /// `expand` and `snapshot` see all of `changes` or none.
    void set(const std::vector<ParameterChange>& changes);
    /// Nothing if `flow`, which was expanded at `version`, is out of date.
    std::optional<Snapshot> snapshot(const Dataflow& flow, unsigned version) const;

    /// See `CLImageHandler::poll`.
    void configured() const;
    bool roll_back(const Error& failure) const;

private:
    Registry registry_;
    std::vector<PipelineLink> links_;
    mutable std::mutex changing_;
};

}  // namespace clumen

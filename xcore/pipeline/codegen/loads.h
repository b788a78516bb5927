#pragma once

#include <clumen/pipeline/plan/fusion.h>

namespace clumen {

/// Collects what a phase reads from memory. One branch then serves all of it: plain loads for a run whose
/// reach is inside the frame, and mirrored ones at its edges.
class Loads {
public:
    explicit Loads(const KernelShape& shape) : shape_(shape) {}

    /// The name of a sample of `source`, counted from the corner of the run's block.
    std::string add(const std::string& source, const Grid& grid, int x, int y);

    std::string text() const;

private:
    struct Samples {
        Grid grid;
        /// By row and column.
        std::map<std::pair<int, int>, std::string> names;
    };

    static std::string inner(const std::string& source, const Samples& samples);
    std::string edge(const std::string& source, const Samples& samples) const;

    KernelShape shape_;
    std::map<std::string, Samples> sources_;
    std::vector<std::string> names_;
    /// The blocks that loads reach, against the run's own.
    Extent low_;
    Extent high_;
};

}  // namespace clumen

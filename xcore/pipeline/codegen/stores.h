#pragma once

#include <clumen/pipeline/codegen/phase_writer.h>

namespace clumen {

/// Collects what a kernel's last phase writes to memory.
class Stores {
public:
    Stores(const Dataflow& flow, PhaseWriter& phase, Signature& signature)
        : flow_(flow), phase_(phase), signature_(signature) {}

    void add_plane(int plane);
    void add_output_frame(const Node& pack);

    /// Adds the stores to the phase: whole runs inside the frame, and byte by byte at its edges.
    void finish();

private:
    /// One channel's share of a plane of memory.
    struct Channel {
        Plane plane;
        Component place;
        /// The coefficients that take values to codes; empty if they need none.
        std::string scale;
    };

    void add_memory_plane(const Binding& binding, const std::vector<Channel>& channels, PixelFormat pixels);
    std::string number(const Channel& channel, int x, int y, bool repeat_edge);
    std::string word(const std::vector<std::string>& numbers, PixelFormat pixels);

    const Dataflow& flow_;
    PhaseWriter& phase_;
    Signature& signature_;
    /// No value for the output can overflow an integer.
    bool bounded_ = false;
    std::vector<std::string> inner_;
    std::vector<std::string> edge_;
};

}  // namespace clumen

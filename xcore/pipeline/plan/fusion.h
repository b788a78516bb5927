// How a set of stages runs as one kernel. Sizes count 2x2 blocks unless they say otherwise.
#pragma once

#include <map>
#include <set>

#include <clumen/pipeline/dataflow.h>
#include <clumen/pipeline/schedule.h>

namespace clumen {

struct Extent {
    int x = 0;
    int y = 0;
};

inline int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

inline int round_up(int value, int multiple) {
    return divide_up(value, multiple) * multiple;
}

/// Samples of a plane in each block.
inline Extent sites_of(const Grid& grid) {
    return {2 >> grid.subsampling.x, 2 >> grid.subsampling.y};
}

struct KernelShape {
    bool on_cpu = false;
    int lanes = 1;
    Extent tile;
    int group_size = 1;

    /// Whether its phases take turns, a row at a time; see core/strip.cl.
    bool by_rows() const { return group_size == 1; }
};

/// A plane that one phase leaves in local memory for later ones.
struct Tile {
    int phase = 0;
    int last_phase = 0;
    /// Of the widest window that reads it, in samples.
    Extent radius;
    /// In floats: where block (0, 0) of the first site is, and the steps to the next row and site.
    int origin = 0;
    int pitch = 0;
    int site_pitch = 0;
    /// The rows of blocks that its readers need at once, in a kernel that goes by rows.
    int ring_rows = 0;
};

/// A kernel is a few phases, each a loop over the tile. All but the last fill tiles; the last does the roots.
struct Fusion {
    /// The nodes whose results leave the kernel, and all the nodes in it, both in order.
    std::vector<int> roots;
    std::vector<int> members;
    /// Nodes whose windows are recomputed from memory instead of read from tiles.
    std::set<int> inlined;
    /// By node. One that only inlined windows read has none.
    std::map<int, int> phase_of;
    /// For each phase, how far past the tile it must compute.
    std::vector<Extent> halos;
    /// By plane.
    std::map<int, Tile> tiles;
    int local_floats = 0;
    KernelShape shape;

    /// Whether `plane` is computed here, as against read from memory.
    bool computes(const Dataflow& flow, int plane) const;
};

/// Work done in a phase, against the same with no halo. The first has the widest.
double halo_cost(const Fusion& fusion, int phase = 0);

/// Splits `members` into phases and finds a shape for them. Gives nothing if they cannot be one kernel, or
/// would be a slow one, unless `insist` is set.
std::optional<Fusion> fuse(const Dataflow& flow, std::vector<int> roots, std::vector<int> members,
                           const DeviceInfo& device, const Schedule& schedule, bool insist);

}  // namespace clumen

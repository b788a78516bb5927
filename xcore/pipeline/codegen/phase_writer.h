#pragma once

#include <tuple>

#include <clumen/pipeline/codegen/loads.h>
#include <clumen/pipeline/codegen/signature.h>

namespace clumen {

/// Calls `visit(x, y)` for each sample that a plane has in a block.
template <typename Visit>
void for_each_site(const Grid& grid, Visit visit) {
    const Extent sites = sites_of(grid);
    for (int y = 0; y < sites.y; ++y)
        for (int x = 0; x < sites.x; ++x) visit(x, y);
}

/// The condition that the whole run is inside the frame.
inline constexpr std::string_view run_is_whole =
    "USUALLY(bx + LANES <= whole_blocks.x && by < whole_blocks.y)";

/// The C expression for a plane's size in samples, as an int2.
std::string size_expression(const Grid& grid);
std::string tile_name(const Fusion& fusion, int plane);

/// Writes one phase's loop: straight-line code for a run of blocks, in which each value is computed once.
/// Places are samples of the plane concerned, counted from the block's corner.
class PhaseWriter {
public:
    /// Adds the code for all the phase's stages.
    PhaseWriter(const Dataflow& flow, const Fusion& fusion, int phase, Signature& signature);

    const KernelShape& shape() const { return fusion_.shape; }

    /// The expression for a sample, after adding whatever code it needs.
    std::string value(int plane, int x, int y) { return value(plane, x, y, Route::Shared); }
    /// As `value` within the block, but past an odd edge the last sample repeats.
    std::string value_in_frame(int plane, int x, int y);

    /// Names `expression`, unless it has a name already.
    std::string bind(std::string_view type, const std::string& expression);
    void add_line(const std::string& line);

    /// The expression for the row of a plane's tile that holds its sample row `y`.
    std::string tile_row(int plane, int y);

    /// The whole phase. `after` runs once its runs are made: a row of them, or all.
    std::string finish(const std::string& after = {}) const;
    /// The same for a kernel with no tiles, whose runs `macro` walks.
    std::string loop(std::string_view macro) const;

private:
    enum class Route {
        Shared,      ///< From a tile if an earlier phase made one.
        FromMemory,  ///< Recomputed from memory, under an inlined window.
    };

    std::string value(int plane, int x, int y, Route route);
    std::string call(int node, int x, int y, Route route);
    std::string argument(int node, const Operand& operand, int x, int y, Route route);
    std::string stored_value(int plane, int x, int y, bool from_tile);
    std::string run_body() const;
    void repeat_edges(const std::set<int>& planes);

    const Dataflow& flow_;
    const Fusion& fusion_;
    int phase_;
    Signature& signature_;

    std::map<std::tuple<int, int, int, Route>, std::string> calls_;
    Loads loads_;
    std::map<std::string, std::string> names_;
    /// The arrays that `repeat_edges` made, by plane.
    std::map<int, std::string> in_frame_;
    /// What `tile_row` named, by expression.
    std::map<std::string, std::string> rows_;
    std::string body_;
};

}  // namespace clumen

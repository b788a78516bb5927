// .cube files, as Adobe's specification 1.0 and DaVinci Resolve define them.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace clumen {

struct LookupTable {
    using Color = std::array<float, 3>;

    /// Entries along an axis; 0 for no table.
    int size = 0;
    /// The input values of the first and the last of them.
    Color least{0, 0, 0};
    Color most{1, 1, 1};
    /// In a 3D table, red changes fastest.
    std::vector<Color> entries;
};

/// Has either table or both. The curves come first.
struct Cube {
    LookupTable curves;
    LookupTable lattice;
};

/// Throws `BadData`, with `name` and the line.
Cube parse_cube(std::string_view name, std::string_view bytes);

}  // namespace clumen

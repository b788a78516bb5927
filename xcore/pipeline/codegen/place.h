// Where a sample lies, against the run that a kernel is working on.
#pragma once

#include <clumen/base/text.h>
#include <clumen/pipeline/plan/fusion.h>

namespace clumen {

inline int floor_divide(int value, int divisor) {
    return value >= 0 ? value / divisor : -divide_up(-value, divisor);
}

/// A sample as its block, against the run's own, and its site in that block.
struct Place {
    Extent block;
    Extent site;
    Extent sites;

    Place(const Grid& grid, int x, int y) : sites(sites_of(grid)) {
        block = {floor_divide(x, sites.x), floor_divide(y, sites.y)};
        site = {x - block.x * sites.x, y - block.y * sites.y};
    }
};

/// "2 * bx + 1".
inline std::string linear(int factor, std::string_view variable, int offset) {
    const std::string scaled = factor == 1 ? std::string(variable) : formatted("{} * {}", factor, variable);
    return offset == 0 ? scaled : formatted("{} {} {}", scaled, offset < 0 ? '-' : '+', std::abs(offset));
}

}  // namespace clumen

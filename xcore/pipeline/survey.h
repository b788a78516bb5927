// Statistics by zone, from a kernel that computes only the rows that it samples.
#pragma once

#include <clumen/pipeline/stage.h>

namespace clumen {

/// Equal zones that cover a picture from its top left. Those of the last column and row may be cut short.
struct Zones {
    static constexpr int max_columns = 32;
    /// A zone's width is a multiple of this, so that every device reads whole runs.
    static constexpr int width_unit = 32;

    /// In pixels: the area that is covered, and one zone.
    int width = 0;
    int height = 0;
    int zone_width = 0;
    int zone_height = 0;
    /// One row of 2x2 blocks in this many is sampled. A zone's height is a multiple of twice this.
    int row_step = 1;

    int columns() const { return (width + zone_width - 1) / zone_width; }
    int rows() const { return (height + zone_height - 1) / zone_height; }

    /// As many columns as there can be, and up to `rows` rows, each with up to `sampled` rows of blocks.
    static Zones covering(int width, int height, int rows, int sampled) {
        const auto parts = [](int whole, int part) { return (whole + part - 1) / part; };
        const int blocks = parts(height, 2 * rows);
        const int step = parts(blocks, sampled);
        return {width, height, parts(width, max_columns * width_unit) * width_unit,
                2 * step * parts(blocks, step), step};
    }
};

/// A host step gets, for each zone by rows, the sum of each of `planes` and then of `occasional`, in units of
/// 2^-16 with samples clipped to -1..1; and then the histogram's counts. All planes share one grid.
struct Survey {
    static constexpr int max_bins = 256;

    Zones zones;
    Planes planes;
    /// Computed only in the frames for which `wanted` is true. In others their sums are zero.
    Planes occasional;
    std::function<bool(const FrameState&)> wanted;
    /// Its samples are the numbers of their bins, from 0 to `bins - 1`.
    std::optional<Plane> histogram;
    int bins = 0;

    int sums_per_zone() const { return static_cast<int>(planes.size() + occasional.size()); }
};

}  // namespace clumen

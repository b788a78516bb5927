// A layout as the kernels read it: cl_kernel/stitch/layout.cl.
#pragma once

#include "modules/stitch/stitcher.h"

namespace clumen::stitching {

/// As in cl_kernel/stitch/ribbon.cl.
inline constexpr int ribbon_rows = 32;

/// Of all seams together.
int ribbon_columns(std::span<const Seam> seams);

/// In floats.
int table_size(size_t seams);

/// `turn` is from the panorama's axes to the rig's, and `to_rgb` from the YUV that the stitcher is given.
void write_table(const Stitcher& stitcher, const lens::Rotation& turn, const Matrix3& to_rgb,
                 std::span<float> table);

}  // namespace clumen::stitching

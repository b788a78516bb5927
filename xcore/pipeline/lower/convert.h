// The conversions that the planner puts between handlers. docs/formats.md lists them.
#pragma once

#include <clumen/image/color_math.h>
#include <clumen/pipeline/lower/linear.h>

namespace clumen {

/// A stage from cl_kernel/core/color.cl, with its inputs left to fill in.
Stage core_stage(std::string label, std::string function);

/// Clips R, G and B to 0..1 on their way to YUV, which would keep colours outside the cube as wrong hues.
Planes clip_to_cube(Graph& graph, const Planes& planes);

/// For a picture that is no longer a mosaic, unless `accepts` takes one.
Picture convert_for_handler(Graph& graph, Picture picture, const Accepts& accepts);

// These take a picture with no pending warps that is not a mosaic.
Picture to_rgb(Graph& graph, Picture picture);
Picture to_gray(Graph& graph, Picture picture, YuvMatrix matrix);
Picture to_yuv(Graph& graph, Picture picture, YuvMatrix matrix, Subsampling subsampling, ChromaSiting siting);

/// Changes the curve and the primaries, through RGB if need be. The picture has no pending warps.
Picture to_light(Graph& graph, Picture picture, Transfer transfer, Primaries primaries);

}  // namespace clumen

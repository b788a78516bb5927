// Where frames become pictures, and pictures frames.
#pragma once

#include <clumen/pipeline/graph.h>

namespace clumen {

/// How `component` of a format with complete colorimetry holds its values.
CodeScale code_scale(const FrameFormat& format, int component);

/// The same for the numbers in memory, whose codes may lie in their high bits.
CodeScale stored_scale(const FrameFormat& format, int component);

/// The other way: it takes a value to a number whose whole part is the nearest code.
CodeScale to_rounded_code(const FrameFormat& format, int component);

Picture upright_picture(Graph& graph, const FrameFormat& input, Planes planes);

/// Fills in what `requested` leaves out, from the end of the chain and the first input.
FrameFormat complete_output(const Picture& picture, const FrameFormat& input, const FrameFormat& requested);

/// One plane for each component of `output`.
Planes output_planes(Graph& graph, Picture picture, const FrameFormat& input, const FrameFormat& output);

/// The function of the stage that clips RGB on its way to the output. Like the pack, it hides what lies
/// outside 0..1, and it is followed by nothing that magnifies an error.
inline constexpr std::string_view output_clip_function = "clip_for_output";

}  // namespace clumen

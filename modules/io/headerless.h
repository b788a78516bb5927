// Files of frames and nothing else.
#pragma once

#include "modules/io/input_file.h"
#include "modules/io/writer.h"

namespace clumen::io {

/// `raw`, `yuv`, `bin` or the name of a pixel format.
bool is_headerless_extension(const std::string& extension);

std::unique_ptr<Reader> open_headerless_reader(InputFile file, const InputOptions& options);

/// `extension` may imply a pixel format.
std::unique_ptr<Writer> open_headerless_writer(const OutputOptions& options, const std::string& extension);

/// Descriptions near the given one that `length` bytes would fit exactly, as the end of a message:
/// "; it fits --format rggb10p, or --stride 1632". Empty if there are none.
std::string likely_layouts(const FrameFormat& shape, size_t stride, uint64_t length);

/// Whether `length` is exactly one frame with its rows aligned as drivers align them, or unpacked. That is
/// too much of a coincidence for a capture that was cut off in its second frame.
bool is_one_larger_frame(const FrameFormat& shape, uint64_t length);

}  // namespace clumen::io

// YUV4MPEG2 streams: a header line, then a line and the planes for each frame.
#pragma once

#include "modules/io/input_file.h"
#include "modules/io/writer.h"
#include "modules/io/y4m_header.h"

namespace clumen::io {

/// These two consume nothing.
bool is_y4m(InputFile& file);
Y4mHeader peek_y4m_header(InputFile& file);

std::unique_ptr<Reader> open_y4m_reader(InputFile file);
std::unique_ptr<Writer> open_y4m_writer(const OutputOptions& options, const StreamInfo& source);

}  // namespace clumen::io

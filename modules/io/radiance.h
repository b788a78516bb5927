// Radiance pictures (.hdr, .pic): a text header, then pixels of three mantissas and one exponent.
#pragma once

#include "modules/io/input_file.h"
#include "modules/io/reader.h"

namespace clumen::io {

/// Consumes nothing.
bool is_radiance(InputFile& file);

std::unique_ptr<Reader> open_radiance_reader(InputFile file);

}  // namespace clumen::io

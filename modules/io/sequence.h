// Streams that are kept as a numbered file for each frame.
#pragma once

#include <functional>

#include "modules/io/writer.h"

namespace clumen::io {

using OpenFile = std::function<std::unique_ptr<Reader>(const std::string& path)>;
using OpenNumber = std::function<std::unique_ptr<Writer>(int64_t number)>;

/// Gives the frames of `files` in turn, untimed.
std::unique_ptr<Reader> open_sequence_reader(std::vector<std::string> files, OpenFile open);

/// Counts from 1. Each file is finished as soon as its frame is written.
std::unique_ptr<Writer> open_sequence_writer(OpenNumber open);

}  // namespace clumen::io

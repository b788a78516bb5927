#pragma once

#include <clumen/c/boundary.h>
#include <clumen/image/frame.h>

/// Always in host memory.
struct clumen_frame {
    clumen::Frame frame;
};

namespace clumen::c {

/// `name` is the argument's, for messages.
FrameFormat read_format(const clumen_format* theirs, std::string_view name);
void write_format(const FrameFormat& ours, clumen_format* theirs, std::string_view name);

}  // namespace clumen::c

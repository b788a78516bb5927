#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <clumen/image/frame_format.h>

namespace clumen::io {

inline constexpr std::string_view y4m_signature = "YUV4MPEG2";

/// The first line of a YUV4MPEG2 stream.
struct Y4mHeader {
    /// Has no pixel format where the stream's is valid but not one of clumen's.
    FrameFormat format;
    std::optional<Rational> rate;
    bool interlaced = false;

    /// Throws, quoting the field that is wrong. `name` is the file's, for messages.
    static Y4mHeader parse(std::string_view line, const std::string& name);
    /// With its line feed.
    std::string line() const;

    static std::vector<PixelFormat> pixel_formats();
};

}  // namespace clumen::io

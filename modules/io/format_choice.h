#pragma once

#include <string_view>
#include <vector>

#include <clumen/image/pixel_format.h>

namespace clumen::io {

/// The pixel format for an output, called `holder`, that takes only `choices`. It is `wanted`, if the user
/// gave one, or else the choice that loses least of `ideal` and then adds least.
PixelFormat choose_pixels(PixelFormat wanted, PixelFormat ideal, const std::vector<PixelFormat>& choices,
                          std::string_view holder);

/// What video should be: YUV and gray as they are, and anything else 4:2:0.
PixelFormat ideal_for_video(PixelFormat natural);

}  // namespace clumen::io

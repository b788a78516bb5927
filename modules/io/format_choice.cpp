#include "modules/io/format_choice.h"

#include <algorithm>
#include <tuple>

#include <clumen/base/text.h>

namespace clumen::io {
namespace {

/// Halvings of chroma; gray counts as more than any.
int chroma_dropped(PixelFormat pixels) {
    if (pixels.model() == ColorModel::Gray) return 8;
    return pixels.chroma_subsampling().x + pixels.chroma_subsampling().y;
}

/// Ordered from what matters most.
auto cost(PixelFormat ideal, PixelFormat choice) {
    const int chroma_lost = chroma_dropped(choice) - chroma_dropped(ideal);
    const int bits_lost = ideal.bits() - choice.bits();
    const bool loses_colour = choice.model() == ColorModel::Gray && ideal.model() != ColorModel::Gray;
    return std::tuple(loses_colour, choice.model() != ideal.model(), choice.has_alpha() != ideal.has_alpha(),
                      std::max(chroma_lost, 0), std::max(bits_lost, 0), -bits_lost, -chroma_lost,
                      choice != ideal);
}

}  // namespace

PixelFormat choose_pixels(PixelFormat wanted, PixelFormat ideal, const std::vector<PixelFormat>& choices,
                          std::string_view holder) {
    if (choices.empty()) fail(ErrorCode::Unsupported, "{} takes none of clumen's pixel formats", holder);
    if (!wanted)
        return std::ranges::min(choices, {}, [&](PixelFormat choice) { return cost(ideal, choice); });
    if (std::ranges::count(choices, wanted) > 0) return wanted;
    std::vector<std::string> names;
    for (const PixelFormat pixels : PixelFormat::all())
        if (std::ranges::count(choices, pixels) > 0) names.emplace_back(pixels.name());
    fail(ErrorCode::InvalidArgument, "{} cannot hold {}; give --out-format one of {}", holder, wanted.name(),
         join(names, ", "));
}

PixelFormat ideal_for_video(PixelFormat natural) {
    const bool fits = natural.model() == ColorModel::Yuv || natural.model() == ColorModel::Gray;
    return fits ? natural : PixelFormat("i420");
}

}  // namespace clumen::io

// Changes of format and size.
#include <clumen/base/text.h>

#include "bench/peers/peers.h"
#include "bench/work/scene.h"
#include "tests/reference/frames.h"
#include "tests/reference/geometry.h"

namespace clumen::bench {
namespace {

/// The one matrix that OpenCV has.
Frame video(Size size) {
    return to_frame(flat_scene(size), {.pixels = "nv12", .color = {.matrix = YuvMatrix::Bt601}});
}

Workload to_rgba(Size size) {
    const Frame input = video(size);
    return {.clip = {input},
            .output = {"rgba"},
            .peers = {libyuv_to_rgba(), opencv_to_rgba()},
            .ideal = [=] { return reference::decode(input); },
            .exact = true};
}

/// To `numerator / denominator` of the size.
Workload scaling(Size size, int numerator, int denominator, reference::Filter filter, const char* method) {
    const Frame input = video(size);
    const Size to{size.width * numerator / denominator & ~1, size.height * numerator / denominator & ~1};
    const bool cubic = filter == reference::Filter::Bicubic;
    return {
        .pipeline = formatted("scale width={} height={} method={}", to.width, to.height, method),
        .clip = {input},
        .output = {"nv12", to.width, to.height},
        .peers = cubic ? std::vector{opencv_resize(true),
                                     ffmpeg_peer("swscale", formatted("scale={}:{}", to.width, to.height))}
                       : std::vector{libyuv_scale(), opencv_resize(false)},
        .ideal =
            [=] {
                return reference::View(reference::decode(input)).scale(to.width, to.height, filter).render();
            },
        .exact = true};
}

}  // namespace

std::vector<Recipe> converting_recipes() {
    using enum reference::Filter;
    return {
        {"rgba", {1920, 1080}, to_rgba},
        {"halve", {3840, 2160}, [](Size size) { return scaling(size, 1, 2, Area, "area"); }},
        {"halve-bicubic", {3840, 2160}, [](Size size) { return scaling(size, 1, 2, Bicubic, "bicubic"); }},
        {"scale", {1920, 1080}, [](Size size) { return scaling(size, 2, 3, Bicubic, "bicubic"); }}};
}

}  // namespace clumen::bench

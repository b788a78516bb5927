// Denoising, defogging, tone mapping and colour tables.
#include <cmath>
#include <fstream>

#include <clumen/base/text.h>

#include "bench/peers/peers.h"
#include "bench/work/scene.h"

namespace clumen::bench {
namespace {

using reference::Triple;

/// The ideal is the clean picture, so the table's rms is the noise that is left.
Workload denoising(Size size, const char* quality, PixelFormat pixels, Peer peer) {
    const auto clean = std::make_shared<reference::Image>(flat_scene(size));
    return {.pipeline = formatted("denoise sigma=25 quality={}", quality),
            .clip = {to_frame(*clean, {pixels}, 25)},
            .output = {pixels},
            .peers = {std::move(peer)},
            .ideal = [=] { return *clean; }};
}

/// A fixed camera, and a band of the scene that moves.
Workload temporal_denoising(Size size, const char* quality) {
    constexpr int frames = 12;
    const auto still = std::make_shared<reference::Image>(flat_scene(size));
    const auto moment = [=](int frame) {
        return reference::map_samples(*still, [&](double, int channel, int x, int y) {
            return still->planes[channel](y * 5 / size.height == 2 ? x + 3 * frame : x, y);
        });
    };
    Workload work{.pipeline = formatted("temporal-denoise sigma=10 quality={}", quality),
                  .output = {"i420"},
                  .peers = {ffmpeg_peer("hqdn3d", "hqdn3d=20:20:30:30")},
                  .ideal = [=] { return moment(frames - 1); }};
    for (int frame = 0; frame < frames; ++frame)
        work.clip.push_back(to_frame(moment(frame), work.output, 10, frame + 1));
    return work;
}

Workload defogging(Size size) {
    const reference::Image hazy = paint(size, [&](int x, int y) {
        const double clear = 0.25 + 0.5 * y / size.height;
        Triple color = scene_at(x, y);
        for (double& value : color) value = std::lerp(0.85, value, clear);
        return color;
    });
    const FrameFormat video{.pixels = "nv12", .color = {.matrix = YuvMatrix::Bt709}};
    return {
        .pipeline = "defog", .clip = {to_frame(hazy, video)}, .output = {"nv12"}, .peers = {opencv_defog()}};
}

Workload from_hdr10(Size size) {
    // The scene's values, read as PQ, reach about 1,000 nits.
    reference::Image image = flat_scene(size);
    image.color.transfer = {Transfer::Pq};
    image.color.primaries = Primaries::Bt2020;
    Peer peer = ffmpeg_peer("zscale + tonemap",
                            "zscale=tin=smpte2084:pin=bt2020:min=bt2020nc:rin=tv:t=linear:npl=203:p=bt709,"
                            "format=gbrpf32le,tonemap=mobius:desat=0:peak=5,zscale=t=bt709:m=bt709:r=tv");
    // It clips the bright, saturated colours that clumen pales, and this scene is full of them.
    peer.worst_rms = 30;
    return {.pipeline = "tonemap",
            .clip = {to_frame(image, {.pixels = "i420p10", .color = {.matrix = YuvMatrix::Bt2020}})},
            .output = {.pixels = "i420", .color = {.matrix = YuvMatrix::Bt709}},
            .peers = {peer}};
}

Workload compressing(Size size) {
    reference::Image image = reference::map_samples(
        flat_scene(size), [](double value, int, int, int) { return std::exp2(14 * (value - 1)); });
    image.color.transfer = {Transfer::Linear};
    return {.pipeline = "tonemap", .clip = {to_frame(image, {"rgb48"})}, .output = {"nv12"}};
}

/// A 33-point grade that bends and mixes the channels.
Workload grading(Size size, PixelFormat pixels) {
    constexpr int points = 33;
    const std::string path = scratch_file("grade.cube");
    std::ofstream cube(path);
    cube << formatted("LUT_3D_SIZE {}\n", points);
    for (int index = 0; index < points * points * points; ++index) {
        const auto level = [&](int stride) { return (index / stride % points) / (points - 1.0); };
        const Triple in{level(1), level(points), level(points * points)};
        cube << formatted("{:.6f} {:.6f} {:.6f}\n", std::pow(0.9 * in[0] + 0.1 * in[1], 0.8),
                          in[1] * in[1] * (3 - 2 * in[1]), in[2] * (0.8 + 0.2 * in[0]));
    }
    return {.pipeline = formatted("lut3d file={}", path),
            .clip = {to_frame(flat_scene(size), {.pixels = pixels, .color = {.matrix = YuvMatrix::Bt601}})},
            .output = {pixels},
            .peers = {ffmpeg_peer("lut3d", formatted("lut3d={}", path))}};
}

}  // namespace

std::vector<Recipe> enhancing_recipes() {
    constexpr Size hd{1920, 1080};
    return {
        {"denoise-fast", hd,
         [](Size size) { return denoising(size, "fast", "i420", ffmpeg_peer("nlmeans", "nlmeans=s=16")); }},
        // That peer works only on RGB.
        {"denoise-best", hd,
         [](Size size) { return denoising(size, "best", "rgb", ffmpeg_peer("dctdnoiz", "dctdnoiz=25")); }},
        {"temporal-fast", hd, [](Size size) { return temporal_denoising(size, "fast"); }},
        {"temporal-best", hd, [](Size size) { return temporal_denoising(size, "best"); }},
        {"defog", hd, defogging},
        {"hdr10", hd, from_hdr10},
        {"tonemap", hd, compressing},
        {"lut3d", hd, [](Size size) { return grading(size, "i420"); }},
        {"lut3d-rgb", hd, [](Size size) { return grading(size, "rgb"); }}};
}

}  // namespace clumen::bench

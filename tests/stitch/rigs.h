// Made-up rigs, and judgements of panoramas.
#pragma once

#include <cmath>

#include <clumen/base/text.h>

#include "modules/lens/rig.h"
#include "tests/reference/sphere.h"
#include "tests/support/frames.h"

namespace clumen::test {

using Cameras = std::vector<ref::SphereCamera>;

/// Back to back, with the second a degree or two out.
inline Cameras crooked_pair() {
    return {{}, {.yaw = 178.4, .pitch = 1.3, .roll = -2.1}};
}

/// The greatest angle, in degrees, between where `rig` and `truth` put a grid of each camera's pixels.
inline double worst_angle(const lens::Rig& rig, const Cameras& truth) {
    double worst = 0;
    for (size_t index = 0; index < truth.size(); ++index) {
        const lens::Camera& camera = rig.cameras.at(index);
        for (int y = 0; y < truth[index].height; y += 20) {
            for (int x = 0; x < truth[index].width; x += 20) {
                const auto real = truth[index].direction(x, y);
                const auto found = camera.unproject(camera.origin() + lens::Vec2{1.0 * x, 1.0 * y});
                if (real && found)
                    worst =
                        std::max(worst, lens::angle_between(*found, {(*real)[0], (*real)[1], (*real)[2]}));
            }
        }
    }
    return lens::degrees(worst);
}

/// A rig file with an input for each of `cameras`, which are pinholes.
inline std::string rig_file_of(const Cameras& cameras) {
    std::vector<std::string> entries;
    for (const ref::SphereCamera& camera : cameras)
        entries.push_back(formatted(
            R"({{"name": "c{0}", "input": {0}, "size": [{1}, {2}],
                "lens": {{"model": "pinhole", "focal": [{3}, {3}], "center": [{4}, {5}]}},
                "rotation": {{"yaw": {6}, "pitch": {7}, "roll": {8}}}}})",
            entries.size(), camera.width, camera.height,
            camera.width / 2.0 / std::tan(lens::radians(camera.fov / 2)), (camera.width - 1) / 2.0,
            (camera.height - 1) / 2.0, camera.yaw, camera.pitch, camera.roll));
    return formatted(R"({{"format": "clumen-rig", "version": 1, "cameras": [{}]}})", join(entries, ","));
}

/// Against `truth`, in 8-bit codes whatever the frame's depth.
inline ref::Difference error_of(const Frame& panorama, const ref::Image& truth) {
    ref::Difference found = ref::difference(panorama, ref::encode(truth, panorama.format()));
    const double scale = std::exp2(8 - panorama.format().pixels.bits());
    return {found.worst * scale, found.rms * scale, found.where};
}

}  // namespace clumen::test

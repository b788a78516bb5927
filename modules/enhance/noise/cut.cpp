#include "modules/enhance/noise/cut.h"

#include <clumen/cl/vector_cpu.h>

#include "modules/enhance/noise/kernels.h"

namespace clumen::noise {

Plane find_cut(Graph& graph, const Plane& now, const Plane& before, const Plane& moved, const Level& level) {
    const auto launch = [](const DeviceInfo& device) {
        const size_t group = is_vector_cpu(device) ? 1 : std::min<size_t>(128, device.max_group_size);
        return Launch{LaunchShape::groups({1, 1, 1}, {group, 1, 1}),
                      {{"GROUP_SIZE", static_cast<int>(group)}}};
    };
    const auto derive = [level](const FrameState& frame) {
        // Noise moves the difference of two means of 32 samples by a quarter of sigma at most.
        return std::vector{0.6 * level.sigma(frame, 0) + 2.0 / 255, frame.index == 0 ? 1.0 : 0.0};
    };
    return add_pass(graph, {"cut.cl", "find_cut", 1, launch},
                    {.label = "find cut",
                     .inputs = sample_patches(graph, {now, before, moved}, 12, 18, 4),
                     .outputs = {{1, 1}},
                     .coefficients = {2, derive}})
        .planes[0];
}

}  // namespace clumen::noise

#pragma once

#include <clumen/pipeline/picture.h>

#include "modules/tuning/shading.h"

namespace clumen {

/// How a `lens-shading` later in the chain is set, so that the control loops meter what will be seen. `isp`
/// leaves it in the graph.
struct ShadingAhead {
    /// The input frame's x, y, width and height, as parts of the sensor.
    std::vector<double> area{0, 0, 1, 1};
    double strength = 1;
};

/// Where `picture` lies on the sensor, whatever has cropped or turned it since.
inline SensorView view_of(const Picture& picture, const std::vector<double>& area) {
    const Framing& framing = picture.framing;
    const auto axis = [&](AxisMap map, int pixels, bool down_the_sensor) {
        const double unit = area[2 + down_the_sensor] / (down_the_sensor ? framing.height : framing.width);
        return SensorView::Axis{area[down_the_sensor] + (map.offset + 0.5 - map.scale / 2) * unit,
                                map.scale * pixels * unit};
    };
    return {framing.width / area[2] / (framing.height / area[3]),
            axis(framing.x, picture.width, framing.transpose),
            axis(framing.y, picture.height, !framing.transpose), framing.transpose};
}

}  // namespace clumen

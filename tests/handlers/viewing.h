#pragma once

#include "tests/reference/geometry.h"
#include "tests/support/run.h"

namespace clumen::test {

/// Geometry handlers that keep the pixel format, against what `steps(view, width, height)` does.
inline Check viewing(const std::string& pipeline, const FrameFormat& input,
                     const std::function<void(ref::View&, int, int)>& steps,
                     const std::vector<Size>& sizes = awkward_sizes()) {
    const auto reference = [steps](const ref::Image& in) {
        ref::View view(in);
        steps(view, in.width(), in.height());
        return view.render();
    };
    return {pipeline, input, {input.pixels}, reference, rounding, sizes};
}

}  // namespace clumen::test

#pragma once

#include <vector>

#include <clumen/pipeline/picture.h>

namespace clumen {

/// A resampling filter along one axis: output `i` is the sum of `taps` inputs from `starts[i]`, weighted.
/// Weights past the edges are folded onto their reflections, so a kernel needs no border code.
struct FilterTable {
    int taps = 0;
    /// They only rise, or only fall.
    std::vector<int> starts;
    /// `taps` for each output in turn.
    std::vector<double> weights;

    static FilterTable make(Filter filter, AxisMap map, int outputs, int inputs);

    /// The layout that cl_kernel/core/resample.cl reads, and its width.
    std::vector<float> pack() const;
    int columns() const;
};

}  // namespace clumen

// How the denoisers reach the code in cl_kernel/enhance/noise/.
#pragma once

#include <clumen/cl/device.h>
#include <clumen/pipeline/graph.h>

namespace clumen::noise {

/// How a kernel runs on one device.
struct Launch {
    LaunchShape shape;
    std::vector<std::pair<const char*, int>> defines;
};

/// A kernel that takes its input planes and then its output planes as block.cl declares them, then its
/// statistics if it has any, and last its coefficients as one vector.
struct BlockKernel {
    std::string file;
    std::string function;
    size_t channels = 1;
    std::function<Launch(const DeviceInfo&)> launch;
};

/// Adds `pass`, with `kernel` to do its work.
Graph::PassResult add_pass(Graph& graph, BlockKernel kernel, Pass pass);

/// A work-item for each of `blocks`, in each channel.
std::function<Launch(const DeviceInfo&)> one_per_block(const Grid& blocks, size_t channels = 1);

/// With its inputs left to fill in, unless they are given.
Stage stage_in(const std::string& file, std::string function, std::vector<Operand> inputs = {});

/// `planes`, copied so that passes share one unpacking of them. The copy fuses with what comes before it.
Planes unpacked(Graph& graph, const Planes& planes);

/// As `shrink`, in one kernel. `factor` is 2 or 4, and 4 if a plane is subsampled.
Planes means_of_squares(Graph& graph, const Planes& planes, int factor);

/// A sample of each plane: up to `columns` by `rows` patches of 32 by `height`, spread evenly and laid side
/// by side. A small picture gives fewer.
Planes sample_patches(Graph& graph, const Planes& planes, int columns, int rows, int height);

}  // namespace clumen::noise

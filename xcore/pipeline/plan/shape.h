// What suits each class of device. The figures come from sweeps with bench/clumen-bench.
#pragma once

#include <clumen/pipeline/plan/fusion.h>

namespace clumen {

/// Throws for a schedule that no kernel can have.
void check_schedule(const Schedule& schedule);

enum class KernelKind { Direct, Tiled, Sum };

/// The shape to start from, before it is shrunk to fit.
KernelShape preferred_shape(const DeviceInfo& device, const Schedule& schedule, KernelKind kind, Extent halo);

/// Halves the tile. False if it is a single run already.
bool shrink_tile(KernelShape& shape);

/// For a kernel that goes by rows, over a picture of `blocks`.
int strip_height(const Fusion& fusion, Extent blocks, const DeviceInfo& device, const Schedule& schedule);

size_t local_memory_budget(const DeviceInfo& device);

/// Whether a window that reads each sample `rereads` times, after `stages` point stages, is faster without a
/// tile.
bool inlining_pays(const DeviceInfo& device, double rereads, int stages);

}  // namespace clumen

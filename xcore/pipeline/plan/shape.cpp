#include <algorithm>
#include <bit>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/cl/vector_cpu.h>
#include <clumen/pipeline/plan/shape.h>

namespace clumen {
namespace {

KernelShape device_default(const DeviceInfo& device, KernelKind kind, Extent halo) {
    if (is_vector_cpu(device)) {
        const auto width = static_cast<unsigned>(std::clamp(device.float_vector_width, 4, 16));
        // Long rows keep the prefetcher ahead. The height is only for judging halos; see `strip_height`.
        return {true, static_cast<int>(std::bit_floor(width)), {1024, 32}, 1};
    }
    // A CPU's compiler makes code for each lane of each work-item, which takes it long.
    const int lanes = device.type == DeviceType::Cpu ? 1 : 2;
    // Deep kernels have small tiles, which need many work-items to keep a GPU busy.
    if (kind == KernelKind::Tiled && halo.y > 1) return {false, lanes, {32, 16}, 256};
    if (kind == KernelKind::Tiled) return {false, lanes, {32, 16}, 128};
    if (kind == KernelKind::Sum) return {false, lanes, {}, 512};
    return {false, lanes, {32, 8}, 128};
}

}  // namespace

void check_schedule(const Schedule& schedule) {
    if (schedule.lanes < 0 || schedule.lanes > 16 || std::popcount(static_cast<unsigned>(schedule.lanes)) > 1)
        fail(ErrorCode::InvalidArgument, "a kernel cannot have {} lanes; use 1, 2, 4, 8 or 16",
             schedule.lanes);
    const auto [least, most] = std::minmax({schedule.tile_width, schedule.tile_height, schedule.group_size});
    if (least < 0 || most > 4096)
        fail(ErrorCode::InvalidArgument, "tile and group sizes run from 1 to 4096, or are 0 for the default");
}

KernelShape preferred_shape(const DeviceInfo& device, const Schedule& schedule, KernelKind kind,
                            Extent halo) {
    KernelShape shape = device_default(device, kind, halo);
    if (schedule.lanes) shape.lanes = schedule.lanes;
    if (schedule.tile_width) shape.tile.x = divide_up(schedule.tile_width, 2);
    if (schedule.tile_height) shape.tile.y = divide_up(schedule.tile_height, 2);
    if (schedule.group_size) shape.group_size = schedule.group_size;
    shape.tile.x = round_up(shape.tile.x, shape.lanes);
    shape.group_size = static_cast<int>(std::min<size_t>(shape.group_size, device.max_group_size));
    return shape;
}

bool shrink_tile(KernelShape& shape) {
    Extent& tile = shape.tile;
    const bool wide = tile.x > tile.y || shape.by_rows();
    if (tile.x > shape.lanes && (wide || tile.y == 1)) {
        tile.x = round_up(tile.x / 2, shape.lanes);
        return true;
    }
    return !shape.by_rows() && std::exchange(tile.y, divide_up(tile.y, 2)) > 1;
}

int strip_height(const Fusion& fusion, Extent blocks, const DeviceInfo& device, const Schedule& schedule) {
    if (schedule.tile_height) return fusion.shape.tile.y;
    // Tall strips repeat less work in halos, and short ones leave cores less idle at the end. This height has
    // the least of both.
    const int rows = divide_up(blocks.x, fusion.shape.tile.x) * blocks.y;
    const double rows_per_core = 1.0 * rows / std::max<int>(device.compute_units, 1);
    return std::max(static_cast<int>(std::sqrt((0.1 + 0.6 * fusion.halos.front().y) * rows_per_core)), 4);
}

size_t local_memory_budget(const DeviceInfo& device) {
    // Drivers keep a little for themselves. A CPU's tiles should stay in its second-level cache.
    constexpr uint64_t reserved = 1024;
    const uint64_t usable = std::max(device.local_memory_bytes, reserved) - reserved;
    return is_vector_cpu(device) ? std::min<uint64_t>(usable, 400 << 10) : usable;
}

bool inlining_pays(const DeviceInfo& device, double rereads, int stages) {
    return device.type == DeviceType::Cpu ? stages == 0 && rereads <= 2 : rereads * (stages + 1) <= 8;
}

}  // namespace clumen

#include <algorithm>

#include <clumen/pipeline/plan/fusion.h>
#include <clumen/pipeline/plan/shape.h>
#include <clumen/pipeline/shared_coefficients.h>

namespace clumen {
namespace {

using Access = Operand::Access;

/// Past this many stages, a kernel takes longer to compile than two halves, and runs no faster.
constexpr size_t max_members = 96;
/// Past this much repeated work in halos, a trip through memory is cheaper.
constexpr double max_halo_cost = 2.25;

/// Collects the stages behind `plane`. False if one of them is not a point stage.
bool collect_points(const Dataflow& flow, const Fusion& fusion, int plane, std::set<int>& points) {
    if (!fusion.computes(flow, plane) || !points.insert(flow.producer(plane)).second) return true;
    const Node& node = flow.nodes[flow.producer(plane)];
    // A table is indexed by place, and places under an inlined window can be far outside the plane.
    if (!node.as<Stage>()->table.empty()) return false;
    return std::ranges::all_of(node.inputs,
                               [&](const Operand& in) {
                                   return in.access == Access::Point && in.planes[0].grid == node.grid;
                               }) &&
           std::ranges::all_of(planes_read(node),
                               [&](int id) { return collect_points(flow, fusion, id, points); });
}

bool should_inline(const Dataflow& flow, const Fusion& fusion, const Node& node, const DeviceInfo& device,
                   WindowMode mode) {
    std::set<int> points;
    double rereads = 0;
    for (const Operand& operand : node.inputs) {
        if (operand.access != Access::Window) continue;
        rereads = std::max(rereads, (1.0 + operand.radius_x) * (1.0 + operand.radius_y));
        for (const Plane& plane : operand.planes)
            if (!collect_points(flow, fusion, plane.id, points)) return false;
    }
    if (rereads == 0 || mode == WindowMode::Tile) return false;
    return mode == WindowMode::Inline || inlining_pays(device, rereads, static_cast<int>(points.size()));
}

/// One read of a plane by a node that runs `depth` phases before the last.
struct Use {
    int plane;
    int depth;
    bool needs_tile;
    Extent radius;
};

/// Each node runs as late as it can: in the phase of its first reader, or the one before if that needs a
/// tile.
std::vector<Use> find_uses(const Dataflow& flow, const Fusion& fusion, std::map<int, int>& depth_of_node) {
    std::vector<Use> uses;
    for (const int root : fusion.roots) {
        depth_of_node[root] = 0;
        // The last phase stores them, from a tile if an earlier one needs them too.
        for (const int plane : flow.nodes[root].outputs) uses.push_back({plane, 0, false, {}});
    }
    for (auto member = fusion.members.rbegin(); member != fusion.members.rend(); ++member) {
        const int index = *member;
        if (!depth_of_node.contains(index)) continue;  // Only inlined windows read it.
        const int depth = depth_of_node[index];
        for (const Operand& operand : flow.nodes[index].inputs) {
            const bool window = operand.access == Access::Window;
            if (operand.access == Access::Anywhere || (window && fusion.inlined.contains(index))) continue;
            // With no radius, a window stays within its block, whose values are at hand.
            const bool tiled = window && (operand.radius_x > 0 || operand.radius_y > 0);
            for (const Plane& plane : operand.planes) {
                uses.push_back({plane.id, depth, tiled, {operand.radius_x, operand.radius_y}});
                if (!fusion.computes(flow, plane.id)) continue;
                int& producer = depth_of_node[flow.producer(plane.id)];
                producer = std::max(producer, depth + tiled);
            }
        }
    }
    return uses;
}

void assign_phases(const Dataflow& flow, Fusion& fusion) {
    std::map<int, int> depth_of_node;
    std::vector<Use> uses = find_uses(flow, fusion, depth_of_node);
    std::map<int, int> depth_of_plane;
    int deepest = 0;
    for (const Use& use : uses) {
        int& depth = depth_of_plane[use.plane];
        if (fusion.computes(flow, use.plane)) depth = depth_of_node[flow.producer(use.plane)];
        if (use.needs_tile) depth = std::max(depth, use.depth + 1);
        deepest = std::max(deepest, depth);
    }

    for (const auto& [node, depth] : depth_of_node) fusion.phase_of[node] = deepest - depth;
    fusion.halos.assign(deepest + 1, {});
    std::ranges::stable_sort(uses, {}, &Use::depth);
    for (const Use& use : uses) {
        if (depth_of_plane[use.plane] <= use.depth) continue;
        Tile& tile = fusion.tiles[use.plane];
        tile.phase = deepest - depth_of_plane[use.plane];
        tile.last_phase = std::max(tile.last_phase, deepest - use.depth);
        tile.radius = {std::max(tile.radius.x, use.radius.x), std::max(tile.radius.y, use.radius.y)};
        const Extent sites = sites_of(flow.planes[use.plane].grid);
        const Extent reader = fusion.halos[deepest - use.depth];
        Extent& halo = fusion.halos[tile.phase];
        halo = {std::max(halo.x, reader.x + divide_up(use.radius.x, sites.x)),
                std::max(halo.y, reader.y + divide_up(use.radius.y, sites.y))};
    }
    for (const Use& use : uses) {
        if (depth_of_plane[use.plane] <= use.depth) continue;
        Tile& tile = fusion.tiles[use.plane];
        const int lead = fusion.halos[tile.phase].y - fusion.halos[deepest - use.depth].y;
        const int behind = divide_up(use.radius.y, sites_of(flow.planes[use.plane].grid).y);
        tile.ring_rows = std::max(tile.ring_rows, lead + 1 + behind);
    }
}

/// Gives each tile the first stretch of local memory that is free for as long as it lives.
void place_tiles(const Dataflow& flow, Fusion& fusion) {
    struct Stretch {
        int begin, end, last_phase;
    };
    const KernelShape& shape = fusion.shape;
    std::vector<Stretch> taken;
    fusion.local_floats = 0;
    for (int phase = 0; phase < std::ssize(fusion.halos); ++phase) {
        if (!shape.by_rows())
            std::erase_if(taken, [&](const Stretch& stretch) { return stretch.last_phase < phase; });
        for (auto& [plane, tile] : fusion.tiles) {
            if (tile.phase != phase) continue;
            const Extent margin{round_up(fusion.halos[phase].x, shape.lanes),
                                shape.by_rows() ? 0 : fusion.halos[phase].y};
            const Extent sites = sites_of(flow.planes[plane].grid);
            tile.pitch = shape.tile.x + 2 * margin.x;
            tile.site_pitch = tile.pitch * (shape.by_rows() ? tile.ring_rows : shape.tile.y + 2 * margin.y);
            // Readers round their own margin up to whole runs, so their spare lanes read past a row's ends.
            const int spare = round_up(tile.radius.x, shape.lanes);
            const int size = tile.site_pitch * sites.x * sites.y + 2 * spare;
            int begin = 0;
            std::ranges::sort(taken, {}, &Stretch::begin);
            for (const Stretch& stretch : taken)
                if (stretch.begin < begin + size) begin = stretch.end;
            taken.push_back({begin, begin + size, tile.last_phase});
            tile.origin = begin + spare + margin.y * tile.pitch + margin.x;
            fusion.local_floats = std::max(fusion.local_floats, begin + size);
        }
    }
}

bool fit_local_memory(const Dataflow& flow, Fusion& fusion, const DeviceInfo& device) {
    do {
        place_tiles(flow, fusion);
        if (fusion.local_floats * sizeof(float) <= local_memory_budget(device)) return true;
    } while (shrink_tile(fusion.shape));
    return false;
}

Schedule inlining(Schedule schedule) {
    schedule.windows = WindowMode::Inline;
    return schedule;
}

/// An upper bound: each plane may be a buffer, an offset and a shape, with three numbers for its codes.
size_t argument_bytes(const Dataflow& flow, const Fusion& fusion) {
    constexpr size_t per_plane = 8 + 8 + 16 + 12;
    size_t bytes = 32 + 4 * per_plane;
    std::set<int> read;
    std::set<const Coefficients*> counted;
    for (const int index : fusion.members) {
        const Node& node = flow.nodes[index];
        const auto* stage = node.as<Stage>();
        if (stage && counted.insert(identity_of(stage->coefficients)).second)
            bytes += 4 * stage->coefficients.count;
        if (stage && !stage->table.empty()) bytes += 8;
        if (std::ranges::count(fusion.roots, index)) bytes += per_plane * node.outputs.size();
        for (const int plane : planes_read(node))
            if (!fusion.computes(flow, plane)) read.insert(plane);
    }
    return bytes + per_plane * read.size();
}

}  // namespace

double halo_cost(const Fusion& fusion, int phase) {
    const Extent tile = fusion.shape.tile;
    const Extent halo = fusion.halos[phase];
    return (1 + 2.0 * halo.x / tile.x) * (1 + 2.0 * halo.y / tile.y);
}

bool Fusion::computes(const Dataflow& flow, int plane) const {
    return std::ranges::binary_search(members, flow.producer(plane));
}

std::optional<Fusion> fuse(const Dataflow& flow, std::vector<int> roots, std::vector<int> members,
                           const DeviceInfo& device, const Schedule& schedule, bool insist) {
    Fusion fusion{.roots = std::move(roots), .members = std::move(members)};
    if (!insist &&
        (fusion.members.size() > max_members || argument_bytes(flow, fusion) > device.max_argument_bytes))
        return std::nullopt;
    const auto* sum = flow.nodes[fusion.roots.front()].as<Node::Sum>();
    for (const int index : fusion.members)
        if (should_inline(flow, fusion, flow.nodes[index], device,
                          sum ? WindowMode::Inline : schedule.windows))
            fusion.inlined.insert(index);
    assign_phases(flow, fusion);

    if (sum) {
        // It skips rows, so it can have no tiles.
        if (!fusion.tiles.empty()) return std::nullopt;
        fusion.shape = preferred_shape(device, schedule, KernelKind::Sum, {});
        const Grid& grid = flow.nodes[fusion.roots.front()].grid;
        fusion.shape.tile = {divide_up(grid.width, 2), sum->survey.zones.zone_height / 2};
        return fusion;
    }

    const KernelKind kind = fusion.tiles.empty() ? KernelKind::Direct : KernelKind::Tiled;
    fusion.shape = preferred_shape(device, schedule, kind, fusion.halos.front());
    if (!fit_local_memory(flow, fusion, device)) {
        if (!insist || schedule.windows == WindowMode::Inline) return std::nullopt;
        return fuse(flow, std::move(fusion.roots), std::move(fusion.members), device, inlining(schedule),
                    true);
    }
    const bool left_to_us =
        schedule.windows == WindowMode::Auto && !schedule.tile_width && !schedule.tile_height;
    if (insist || !left_to_us || halo_cost(fusion) <= max_halo_cost) return fusion;
    if (device.type == DeviceType::Cpu) return std::nullopt;
    // On a GPU, inlining the first window frees local memory for larger tiles, and is cheaper than a cut.
    auto leaner =
        fuse(flow, std::move(fusion.roots), std::move(fusion.members), device, inlining(schedule), false);
    return leaner && halo_cost(*leaner) <= max_halo_cost ? leaner : std::nullopt;
}

}  // namespace clumen

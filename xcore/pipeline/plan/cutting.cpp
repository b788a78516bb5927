#include <algorithm>
#include <cmath>

#include <clumen/pipeline/plan/cutting.h>

namespace clumen {
namespace {

/// Costs are rough counts of instructions for one block. This is a float's way to memory, or back.
constexpr double memory_cost = 25;
/// Of a stage that is a poor kernel even alone.
constexpr double last_resort = 1e6;
/// The longest run of point stages that gets only one place to cut.
constexpr size_t longest_run = 16;

double samples_of(const Grid& grid) {
    return sites_of(grid).x * sites_of(grid).y;
}

int reach_of(const Node& node) {
    int reach = 0;
    for (const Operand& operand : node.inputs) reach = std::max(reach, operand.radius_x + operand.radius_y);
    return reach;
}

double cost_of(const Dataflow& flow, const Fusion& fusion) {
    double cost = 0;
    std::set<int> read;
    for (const int index : fusion.members) {
        const Node& node = flow.nodes[index];
        const auto phase = fusion.phase_of.find(index);
        const double repeats = halo_cost(fusion, phase == fusion.phase_of.end() ? 0 : phase->second);
        cost += repeats * samples_of(node.grid) * (4 + 8 * reach_of(node));
        for (const int plane : planes_read(node))
            if (!fusion.computes(flow, plane) && read.insert(plane).second)
                cost += repeats * samples_of(flow.planes[plane].grid) * memory_cost;
    }
    for (const int root : fusion.roots)
        cost += flow.nodes[root].outputs.size() * samples_of(flow.nodes[root].grid) * memory_cost;
    return cost;
}

/// Between each two windows, the position where the fewest samples cross; and both ends.
std::vector<size_t> likely_positions(const Dataflow& flow, const std::vector<int>& members,
                                     const Crossings& crossings) {
    std::vector<size_t> positions{0};
    double least = INFINITY;
    for (size_t position = 1, start = 0; position < members.size(); ++position) {
        const Node& next = flow.nodes[members[position]];
        double samples = same_stage(flow.nodes[members[position - 1]], next) ? last_resort : 0;
        for (const int index : crossings[position])
            samples += flow.nodes[index].outputs.size() * samples_of(flow.nodes[index].grid);
        if (least == INFINITY) positions.emplace_back();
        if (samples <= least) std::tie(least, positions.back()) = std::pair(samples, position);
        if (reach_of(next) > 0 || position == start + longest_run)
            std::tie(least, start) = std::pair(INFINITY, position);
    }
    positions.push_back(members.size());
    return positions;
}

}  // namespace

bool same_stage(const Node& a, const Node& b) {
    const auto* first = a.as<Stage>();
    const auto* second = b.as<Stage>();
    return first && second && a.handler == b.handler && first->function == second->function &&
           first->constants == second->constants;
}

Crossings find_crossings(const Dataflow& flow, const std::vector<int>& members) {
    Crossings crossings(members.size() + 1);
    std::set<int> needed;
    for (size_t position = members.size(); position-- > 0;) {
        needed.erase(members[position]);
        for (const int plane : planes_read(flow.nodes[members[position]]))
            if (std::ranges::binary_search(members, flow.producer(plane)))
                needed.insert(flow.producer(plane));
        crossings[position] = needed;
    }
    return crossings;
}

std::vector<size_t> choose_cuts(const Dataflow& flow, const std::vector<int>& roots,
                                const std::vector<int>& members, const DeviceInfo& device,
                                const Schedule& schedule) {
    const Crossings crossings = find_crossings(flow, members);
    const std::vector<size_t> positions = likely_positions(flow, members, crossings);
    // The cheapest way to run the members before each position, and where its last kernel starts.
    std::vector<double> cost(positions.size(), INFINITY);
    std::vector<size_t> start(positions.size());
    cost[0] = 0;
    for (size_t end = 1; end < positions.size(); ++end) {
        std::set<int> stored = crossings[positions[end]];
        stored.insert(roots.begin(), roots.end());
        for (size_t begin = end; begin-- > 0;) {
            const std::vector<int> piece(members.data() + positions[begin], members.data() + positions[end]);
            std::vector<int> its_roots;
            std::ranges::set_intersection(piece, stored, std::back_inserter(its_roots));
            const auto fusion = fuse(flow, its_roots, piece, device, schedule, false);
            if (!fusion && begin + 1 < end) break;
            const double total = cost[begin] + (fusion ? cost_of(flow, *fusion) : last_resort);
            if (total < cost[end]) std::tie(cost[end], start[end]) = std::pair(total, begin);
        }
    }
    std::vector<size_t> cuts;
    for (size_t at = start.back(); at > 0; at = start[at]) cuts.push_back(positions[at]);
    return cuts;
}

}  // namespace clumen

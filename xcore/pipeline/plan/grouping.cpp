// A node is either a root, whose result goes to memory, or is computed inside each kernel that needs it.
// Grouping starts from the fewest roots possible, and adds more until every kernel is a good one.
#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/plan/cutting.h>
#include <clumen/pipeline/plan/grouping.h>

namespace clumen {
namespace {

using Access = Operand::Access;

bool looks_around(const Node& node) {
    return std::ranges::any_of(node.inputs, [](const Operand& operand) {
        return operand.access == Access::Window || operand.access == Access::Anywhere;
    });
}

class Grouper {
public:
    Grouper(const Dataflow& flow, const DeviceInfo& device, const Schedule& schedule)
        : flow_(flow), device_(device), schedule_(schedule) {
        find_live_nodes();
        find_roots();
        find_delays();
    }

    std::vector<Group> run() {
        for (;;) {
            const std::vector<Draft> drafts = draft_kernels();
            if (store_shared_work(drafts)) continue;
            if (auto groups = finish(drafts)) return std::move(*groups);
        }
    }

private:
    struct Draft {
        std::vector<int> roots;
        std::set<int> members;
    };

    int source_node(int plane) const { return flow_.producer(flow_.unshifted(plane)); }

    void find_live_nodes() {
        std::vector<int> waiting;
        for (int index = 0; index < std::ssize(flow_.nodes); ++index)
            if (flow_.nodes[index].is<Node::Pack>() || flow_.nodes[index].is<HostStep>())
                waiting.push_back(index);
        while (!waiting.empty()) {
            const int index = waiting.back();
            waiting.pop_back();
            if (index < 0 || !live_.insert(index).second) continue;
            const Node& node = flow_.nodes[index];
            for (const int plane : planes_read(node)) waiting.push_back(source_node(plane));
            if (const auto* step = node.as<HostStep>(); step && step->statistics)
                waiting.push_back(step->statistics->id);
        }
    }

    void find_roots() {
        for (const int index : live_) {
            const Node& node = flow_.nodes[index];
            if (!node.is<Stage>() || !schedule_.fuse) roots_.insert(index);
            for (const Operand& operand : node.inputs) {
                const bool from_memory =
                    operand.access == Access::Anywhere ||
                    (operand.access == Access::Window && schedule_.windows == WindowMode::Pass);
                for (const Plane& plane : operand.planes)
                    if (from_memory || flow_.stored_planes.contains(plane.id) ||
                        flow_.planes[plane.id].frame_offset != 0)
                        roots_.insert(source_node(plane.id));
            }
        }
        roots_.erase(-1);
    }

    void find_delays() {
        int after_host = 0;  // Coefficients may come from any host step before them.
        for (const int index : live_) {
            const Node& node = flow_.nodes[index];
            int delay = after_host;
            for (const int plane : planes_read(node)) {
                const PlaneInfo& info = flow_.planes[plane];
                if (info.origin == PlaneInfo::Origin::Feedback) continue;
                delay = std::max(delay, delays_[source_node(plane)] + std::max(info.frame_offset, 0));
            }
            if (const auto* step = node.as<HostStep>()) {
                const int known = step->statistics ? delays_[step->statistics->id] : after_host;
                delay = std::max(delay, known + std::max(step->frame_offset, 0));
                after_host = delay;
            }
            delays_[index] = delay;
        }
    }

    void collect_members(int index, std::set<int>& members) const {
        if (!members.insert(index).second) return;
        for (const int plane : planes_read(flow_.nodes[index]))
            if (const int producer = flow_.producer(plane); producer >= 0 && !roots_.contains(producer))
                collect_members(producer, members);
    }

    bool can_join(const Draft& kernel, const Draft& next) const {
        const int a = kernel.roots.back();
        const int b = next.roots.back();
        const Node& last = flow_.nodes[a];
        const Node& root = flow_.nodes[b];
        if (!last.is<Stage>() || !(root.is<Stage>() || root.is<Node::Pack>())) return false;
        if (last.grid.width != root.grid.width || last.grid.height != root.grid.height) return false;
        if (delays_.at(a) != delays_.at(b) || cuts_.upper_bound(a) != cuts_.upper_bound(b)) return false;
        if (!schedule_.fuse && !same_stage(last, root)) return false;
        for (const int member : next.members)
            for (const int plane : planes_read(flow_.nodes[member]))
                if (flow_.planes[plane].origin != PlaneInfo::Origin::Feedback &&
                    std::ranges::count(kernel.roots, source_node(plane)) &&
                    !crossers_.contains(source_node(plane)))
                    return false;
        return true;
    }

    std::vector<Draft> draft_kernels() const {
        std::vector<Draft> drafts;
        for (const int root : roots_) {
            Draft draft{{root}};
            collect_members(root, draft.members);
            if (drafts.empty() || !can_join(drafts.back(), draft)) {
                drafts.push_back(std::move(draft));
                continue;
            }
            drafts.back().roots.push_back(root);
            drafts.back().members.merge(draft.members);
        }
        return drafts;
    }

    /// Point stages are cheaper to repeat than to store. Anything after a window is not.
    bool store_shared_work(const std::vector<Draft>& drafts) {
        std::map<int, int, std::greater<>> kernels;
        for (const Draft& draft : drafts)
            for (const int member : draft.members) ++kernels[member];
        for (const auto& [index, count] : kernels) {
            if (count == 1) continue;
            std::set<int> behind;
            collect_members(index, behind);
            if (std::ranges::any_of(behind, [&](int node) { return looks_around(flow_.nodes[node]); }))
                return roots_.insert(index).second;
        }
        return false;
    }

    /// False if it is a single stage.
    bool cut(const std::vector<int>& roots, const std::vector<int>& members) {
        bool changed = false;
        const Crossings crossings = find_crossings(flow_, members);
        for (const size_t position : choose_cuts(flow_, roots, members, device_, schedule_)) {
            changed |= cuts_.insert(members[position]).second;
            for (const int index : crossings[position]) {
                if (!roots_.insert(index).second) continue;
                crossers_.insert(index);
                changed = true;
            }
        }
        return changed;
    }

    /// Gives nothing if it had to cut a kernel.
    std::optional<std::vector<Group>> finish(const std::vector<Draft>& drafts) {
        std::vector<Group> groups;
        for (const Draft& draft : drafts) {
            Group& group = groups.emplace_back(Group{draft.roots.back(), {}, delays_[draft.roots.back()]});
            const Node& node = flow_.nodes[group.node];
            if (node.is<Pass>() || node.is<HostStep>() || node.is<HostPlanes>()) continue;
            const std::vector<int> members(draft.members.begin(), draft.members.end());
            group.fusion = fuse(flow_, draft.roots, members, device_, schedule_, false);
            if (group.fusion) continue;
            if (cut(draft.roots, members)) return std::nullopt;
            group.fusion = fuse(flow_, draft.roots, members, device_, schedule_, true);
            if (!group.fusion) fail(ErrorCode::Unsupported, "{} does not fit {}", node.label, device_.name);
        }
        return groups;
    }

    const Dataflow& flow_;
    const DeviceInfo& device_;
    const Schedule& schedule_;
    std::set<int> live_;
    std::set<int> roots_;
    /// No kernel has roots on both sides of these nodes' starts.
    std::set<int> cuts_;
    /// Roots only because they cross a cut. The kernel that stores one may go on to use it.
    std::set<int> crossers_;
    std::map<int, int> delays_;
};

}  // namespace

std::vector<Group> group_nodes(const Dataflow& flow, const DeviceInfo& device, const Schedule& schedule) {
    return Grouper(flow, device, schedule).run();
}

}  // namespace clumen

#include "modules/v4l2/media_graph.h"

#include <algorithm>
#include <map>

#include <linux/media.h>
#include <sys/sysmacros.h>

#include <clumen/base/error.h>

#include "modules/v4l2/node.h"

namespace clumen::v4l2 {
namespace {

/// Headers before Linux 5.19 lack MEDIA_LNK_FL_ANCILLARY_LINK, which ties a lens to its sensor.
constexpr uint32_t ancillary_link = 2U << 28;

uint32_t type_of(const media_v2_link& link) {
    return link.flags & MEDIA_LNK_FL_LINK_TYPE;
}

class Topology {
public:
    /// Empty if the driver does not give one.
    explicit Topology(const Node& media) : media_(media.path()), subdevices_(find_nodes("v4l-subdev")) {
        media_v2_topology whole{};
        if (!media.ask(MEDIA_IOC_G_TOPOLOGY, &whole)) return;
        std::vector<media_v2_entity> entities(whole.num_entities);
        std::vector<media_v2_interface> interfaces(whole.num_interfaces);
        std::vector<media_v2_pad> pads(whole.num_pads);
        std::vector<media_v2_link> links(whole.num_links);
        whole.ptr_entities = reinterpret_cast<uintptr_t>(entities.data());
        whole.ptr_interfaces = reinterpret_cast<uintptr_t>(interfaces.data());
        whole.ptr_pads = reinterpret_cast<uintptr_t>(pads.data());
        whole.ptr_links = reinterpret_cast<uintptr_t>(links.data());
        if (!media.ask(MEDIA_IOC_G_TOPOLOGY, &whole)) return;

        for (const media_v2_entity& entity : entities) entities_[entity.id] = entity;
        for (const media_v2_pad& pad : pads) pads_[pad.id] = pad;
        for (const media_v2_link& link : links) {
            if (type_of(link) == MEDIA_LNK_FL_DATA_LINK) links_.push_back(link);
            if (type_of(link) == ancillary_link) companions_.emplace(link.source_id + 0, link.sink_id + 0);
            for (const media_v2_interface& file : interfaces)
                if (file.id == link.source_id)
                    numbers_[link.sink_id] = makedev(file.devnode.major, file.devnode.minor);
        }
    }

    std::vector<Route> routes_to(dev_t video) const {
        std::vector<Route> routes;
        for (const auto& [id, number] : numbers_)
            if (number == video) walk_upstream({id}, {}, routes);
        return routes;
    }

private:
    /// `visited` is the entities that `downstream` passes, from the video node up.
    void walk_upstream(const std::vector<uint32_t>& visited, const std::vector<Link>& downstream,
                       std::vector<Route>& routes) const {
        for (const media_v2_link& link : links_) {
            const uint32_t source = pads_.at(link.source_id).entity_id;
            if (pads_.at(link.sink_id).entity_id != visited.back() || std::ranges::count(visited, source))
                continue;
            std::vector<Link> links{describe(link)};
            links.insert(links.end(), downstream.begin(), downstream.end());
            if (entities_.at(source).function == MEDIA_ENT_F_CAM_SENSOR) {
                routes.push_back({media_, links, lens_of(source)});
            } else {
                std::vector<uint32_t> further = visited;
                further.push_back(source);
                walk_upstream(further, links, routes);
            }
        }
    }

    Link describe(const media_v2_link& link) const {
        Link result{pad(link.source_id), pad(link.sink_id), (link.flags & MEDIA_LNK_FL_ENABLED) != 0};
        for (const media_v2_link& other : links_)
            if (other.sink_id == link.sink_id && other.id != link.id && other.flags & MEDIA_LNK_FL_ENABLED)
                result.rivals.push_back(pad(other.source_id));
        return result;
    }

    Pad pad(uint32_t id) const { return {entity(pads_.at(id).entity_id), pads_.at(id).index}; }

    Entity entity(uint32_t id) const {
        Entity result{text_of(entities_.at(id).name)};
        for (const NodeName& file : subdevices_)
            if (numbers_.contains(id) && file.number == numbers_.at(id)) result.path = file.path;
        return result;
    }

    std::optional<Entity> lens_of(uint32_t sensor) const {
        for (auto [at, end] = companions_.equal_range(sensor); at != end; ++at)
            if (entities_.at(at->second).function == MEDIA_ENT_F_LENS) return entity(at->second);
        // With no such link, only one lens and one sensor surely belong together.
        const std::vector<uint32_t> lenses = all(MEDIA_ENT_F_LENS);
        if (lenses.size() == 1 && all(MEDIA_ENT_F_CAM_SENSOR).size() == 1) return entity(lenses[0]);
        return std::nullopt;
    }

    std::vector<uint32_t> all(uint32_t function) const {
        std::vector<uint32_t> ids;
        for (const auto& [id, about] : entities_)
            if (about.function == function) ids.push_back(id);
        return ids;
    }

    std::string media_;
    std::vector<NodeName> subdevices_;
    std::map<uint32_t, media_v2_entity> entities_;
    std::map<uint32_t, media_v2_pad> pads_;
    std::vector<media_v2_link> links_;
    /// These two go by entity.
    std::multimap<uint32_t, uint32_t> companions_;
    std::map<uint32_t, dev_t> numbers_;
};

std::vector<Route> all_routes(dev_t video) {
    for (const NodeName& media : find_nodes("media")) {
        try {
            std::vector<Route> routes = Topology(Node(media.path)).routes_to(video);
            if (!routes.empty()) return routes;
        } catch (const Error&) {  // Another device's graph may be closed to us, or going away.
        }
    }
    return {};
}

}  // namespace

std::optional<Route> find_route(const std::string& path, const std::string& sensor) {
    std::vector<Route> routes = all_routes(device_number(path));
    const dev_t wanted = device_number(sensor);
    std::erase_if(routes, [&](const Route& route) {
        const Entity& own = route.sensor();
        return own.path.empty() ||
               (wanted ? device_number(own.path) != wanted : own.name.find(sensor) == std::string::npos);
    });
    if (routes.empty()) return std::nullopt;
    return std::ranges::min(routes, {}, [](const Route& route) {
        return std::ranges::count(route.links, false, &Link::enabled);
    });
}

}  // namespace clumen::v4l2

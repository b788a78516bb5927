// The media controller's graph: how a sensor's pictures reach a video node.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clumen::v4l2 {

struct Entity {
    std::string name;
    /// Its /dev/v4l-subdevN, if it has one.
    std::string path;
};

struct Pad {
    Entity entity;
    uint32_t index = 0;
};

struct Link {
    Pad source;
    Pad sink;
    bool enabled = false;
    /// Other links into the same pad that are enabled, and must give way.
    std::vector<Pad> rivals;
};

struct Route {
    /// The /dev/mediaN.
    std::string media;
    /// From the sensor to the video node. Never empty.
    std::vector<Link> links;
    std::optional<Entity> lens;

    const Entity& sensor() const { return links.front().source.entity; }
};

/// The route to the video node at `path` that needs the fewest links enabled, from a sensor whose file is
/// `sensor` or whose name holds it. Nothing if no such sensor has a sub-device, as on a USB camera.
std::optional<Route> find_route(const std::string& path, const std::string& sensor = {});

}  // namespace clumen::v4l2

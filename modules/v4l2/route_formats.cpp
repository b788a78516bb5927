#include "modules/v4l2/route_formats.h"

#include <algorithm>

#include <linux/v4l2-subdev.h>

#include <clumen/base/text.h>

#include "modules/v4l2/node.h"

namespace clumen::v4l2 {
namespace {

/// A pad that has a format, and the one that it should have.
struct Station {
    Pad pad;
    bool is_sink;
    BusFormat present;
    BusFormat wanted;
};

std::string to_string(const Pad& pad) {
    return formatted("\"{}\":{}", pad.entity.name, pad.index);
}

std::string to_string(const BusFormat& bus) {
    return formatted("{}/{}", bus_code_name(bus.code), to_string(bus.size));
}

/// From the sensor down, with each sink wanting what its source sends. An entity is taken to pass on
/// whichever of the code and the size it passes on now.
std::vector<Station> survey(const Route& route) {
    std::vector<Station> stations;
    for (const Link& link : route.links) {
        const auto sent = format_on(link.source);
        if (!sent) continue;
        BusFormat wanted = *sent;
        if (!stations.empty() && stations.back().is_sink) {
            const Station& input = stations.back();
            if (sent->code == input.present.code) wanted.code = input.wanted.code;
            if (sent->size == input.present.size) wanted.size = input.wanted.size;
        }
        stations.push_back({link.source, false, *sent, wanted});
        if (const auto taken = format_on(link.sink)) stations.push_back({link.sink, true, *taken, wanted});
    }
    return stations;
}

/// Changes one part of the format, from the last pad up to whichever makes it.
template <typename Part>
void want(std::vector<Station>& stations, Part BusFormat::*part, Part value) {
    const Part old = stations.back().wanted.*part;
    for (auto at = stations.rbegin(); at != stations.rend() && at->wanted.*part == old; ++at)
        at->wanted.*part = value;
}

std::string link_flag(const Route& route) {
    std::vector<std::string> changes;
    for (const Link& link : route.links) {
        if (link.enabled) continue;
        for (const Pad& rival : link.rivals)
            changes.push_back(formatted("{}->{}[0]", to_string(rival), to_string(link.sink)));
        changes.push_back(formatted("{}->{}[1]", to_string(link.source), to_string(link.sink)));
    }
    return changes.empty() ? "" : formatted(" -l '{}'", join(changes, ","));
}

std::string format_flag(const std::vector<Station>& stations) {
    std::vector<std::string> changes;
    // Setting a pad may reset those after it, so all of them follow.
    for (const Station& station : stations)
        if (!changes.empty() || station.wanted != station.present)
            changes.push_back(
                formatted("{}[fmt:{} field:none]", to_string(station.pad), to_string(station.wanted)));
    return changes.empty() ? "" : formatted(" -V '{}'", join(changes, ","));
}

std::string first_fault(const Route& route, const std::vector<Station>& stations, const Choice& choice) {
    for (const Link& link : route.links)
        if (!link.enabled)
            return formatted("the link from {} to {} is disabled", to_string(link.source),
                             to_string(link.sink));
    for (size_t at = 1; at < stations.size(); ++at) {
        const Station& source = stations[at - 1];
        const Station& sink = stations[at];
        if (sink.is_sink && sink.present != source.present)
            return formatted("{} sends {}, but {} expects {}", to_string(source.pad),
                             to_string(source.present), to_string(sink.pad), to_string(sink.present));
    }
    return formatted("{} sends {}, which is not {} {}", to_string(stations.back().pad),
                     to_string(stations.back().present), choice.encoding->name, to_string(choice.size));
}

}  // namespace

std::optional<BusFormat> format_on(const Pad& pad) {
    v4l2_subdev_format answer{.which = V4L2_SUBDEV_FORMAT_ACTIVE, .pad = pad.index};
    if (pad.entity.path.empty() || !Node(pad.entity.path).ask(VIDIOC_SUBDEV_G_FMT, &answer))
        return std::nullopt;
    const v4l2_mbus_framefmt& bus = answer.format;
    return BusFormat{bus.code, {static_cast<int>(bus.width), static_cast<int>(bus.height)}};
}

std::optional<BusFormat> delivered_by(const Route& route) {
    const std::vector<Station> stations = survey(route);
    return stations.empty() ? std::nullopt : std::optional(stations.back().wanted);
}

void check_route(const Route& route, const Choice& choice) {
    std::vector<Station> stations = survey(route);
    if (!stations.empty()) {
        want(stations, &BusFormat::size, choice.size);
        if (choice.encoding->is_bayer()) want(stations, &BusFormat::code, choice.encoding->bus_code);
    }
    const std::string flags = link_flag(route) + format_flag(stations);
    if (!flags.empty())
        fail(ErrorCode::Io, "in the camera's media graph, {}; mend it with: media-ctl -d {}{}",
             first_fault(route, stations, choice), route.media, flags);
}

std::vector<Mode> modes_through(const Route& route, const std::vector<Mode>& modes) {
    const Pad& source = route.links.front().source;
    const auto sent = format_on(source);
    if (!sent || !is_bayer_bus_code(sent->code) || sent != delivered_by(route)) return modes;

    const Node sensor(source.entity.path);
    std::vector<Mode> narrowed;
    for (const Mode& mode : modes) {
        if (!mode.encoding->is_bayer()) continue;
        v4l2_subdev_frame_size_enum entry{
            .pad = source.index, .code = mode.encoding->bus_code, .which = V4L2_SUBDEV_FORMAT_ACTIVE};
        for (; sensor.ask(VIDIOC_SUBDEV_ENUM_FRAME_SIZE, &entry); ++entry.index) {
            const Size least{static_cast<int>(entry.min_width), static_cast<int>(entry.min_height)};
            const Size most{static_cast<int>(entry.max_width), static_cast<int>(entry.max_height)};
            const Mode own{mode.encoding, least, most};
            if (mode.least == mode.most ? own.has(mode.most) : least != most || mode.has(most))
                narrowed.push_back(mode.least == mode.most ? mode : own);
        }
    }
    // A sensor may be cropped to a size that it does not list.
    const bool has_present = std::ranges::any_of(narrowed, [&](const Mode& mode) {
        return mode.encoding->bus_code == sent->code && mode.has(sent->size);
    });
    return has_present ? narrowed : modes;
}

}  // namespace clumen::v4l2

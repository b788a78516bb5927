// The media graphs.
#include <algorithm>
#include <cerrno>

#include "tests/camera/fake/machine.h"

namespace fake {
namespace {

template <typename T>
uint32_t give(const std::vector<T>& items, uint64_t address) {
    if (address)
        std::ranges::copy(items, reinterpret_cast<T*>(address));  // NOLINT(performance-no-int-to-ptr)
    return items.size();
}

}  // namespace

Media::Media(Machine& owner, bool is_usb) : Device(owner) {
    constexpr uint32_t in = MEDIA_PAD_FL_SINK;
    constexpr uint32_t out = MEDIA_PAD_FL_SOURCE;
    constexpr uint32_t ancillary = 2U << 28;
    major = 240;
    const uint32_t video = add("capture", MEDIA_ENT_F_IO_V4L, {in}, &machine.video(is_usb ? 0 : 2));
    if (is_usb) {
        link(add("Camera 1", MEDIA_ENT_F_CAM_SENSOR, {out}, nullptr) + 1, video + 1, MEDIA_LNK_FL_ENABLED);
        return;
    }
    const uint32_t spare = add("ov5647 11-0036", MEDIA_ENT_F_CAM_SENSOR, {out}, &machine.subdevice(3));
    const uint32_t csi = add("csi", MEDIA_ENT_F_VID_IF_BRIDGE, {in, out}, &machine.subdevice(0));
    const uint32_t sensor = add(machine.scene.text("sensor", "imx219") + " 10-0010", MEDIA_ENT_F_CAM_SENSOR,
                                {out}, &machine.subdevice(1));
    link(spare + 1, csi + 1, 0);
    link(sensor + 1, csi + 1, MEDIA_LNK_FL_ENABLED);
    link(csi + 2, video + 1, machine.scene.has("unlinked") ? 0 : MEDIA_LNK_FL_ENABLED);
    link(sensor, add("dw9807 10-000c", MEDIA_ENT_F_LENS, {}, &machine.subdevice(2)), ancillary);
}

uint32_t Media::add(const std::string& name, uint32_t function, const std::vector<uint32_t>& pad_flags,
                    const Device* file) {
    const uint32_t id = next_id++;
    entities.push_back({.id = id, .function = function});
    name.copy(entities.back().name, sizeof entities.back().name - 1);
    for (uint32_t index = 0; const uint32_t flags : pad_flags)
        pads.push_back({next_id++, id, flags, index++});
    if (!file) return id;
    files[id] = file;
    interfaces.push_back({.id = next_id++, .devnode = {file->major, file->minor}});
    link(interfaces.back().id, id, MEDIA_LNK_FL_INTERFACE_LINK | MEDIA_LNK_FL_ENABLED);
    return id;
}

int Media::call(unsigned request, void* argument, int /*descriptor*/) {
    if (request != MEDIA_IOC_G_TOPOLOGY) return legacy_call(request, argument);
    auto& whole = *static_cast<media_v2_topology*>(argument);
    whole.num_entities = give(entities, whole.ptr_entities);
    whole.num_interfaces = give(interfaces, whole.ptr_interfaces);
    whole.num_pads = give(pads, whole.ptr_pads);
    whole.num_links = give(links, whole.ptr_links);
    return 0;
}

media_pad_desc Media::describe_pad(uint32_t id) const {
    const media_v2_pad& pad = *std::ranges::find(pads, id, &media_v2_pad::id);
    return {pad.entity_id, static_cast<uint16_t>(pad.index), pad.flags};
}

std::vector<media_link_desc> Media::links_from(uint32_t entity) const {
    std::vector<media_link_desc> found;
    for (const media_v2_link& one : links)
        if (!(one.flags & MEDIA_LNK_FL_LINK_TYPE) && describe_pad(one.source_id).entity == entity)
            found.push_back({describe_pad(one.source_id), describe_pad(one.sink_id), one.flags});
    return found;
}

int Media::legacy_call(unsigned request, void* argument) {
    if (request == MEDIA_IOC_ENUM_ENTITIES) {
        auto& about = *static_cast<media_entity_desc*>(argument);
        const auto next =
            std::ranges::upper_bound(entities, about.id & ~MEDIA_ENT_ID_FLAG_NEXT, {}, &media_v2_entity::id);
        if (next == entities.end()) return EINVAL;
        about = {
            .id = next->id,
            .type = next->function == MEDIA_ENT_F_IO_V4L ? next->function : MEDIA_ENT_F_V4L2_SUBDEV_UNKNOWN,
            .pads = static_cast<uint16_t>(std::ranges::count(pads, next->id, &media_v2_pad::entity_id)),
            .links = static_cast<uint16_t>(links_from(next->id).size())};
        std::copy_n(next->name, sizeof about.name, about.name);
        if (files.contains(next->id)) about.dev = {files[next->id]->major, files[next->id]->minor};
    } else if (request == MEDIA_IOC_ENUM_LINKS) {
        const auto& lists = *static_cast<media_links_enum*>(argument);
        for (const media_v2_pad& pad : pads)
            if (pad.entity_id == lists.entity) lists.pads[pad.index] = describe_pad(pad.id);
        std::ranges::copy(links_from(lists.entity), lists.links);
    } else if (request == MEDIA_IOC_SETUP_LINK) {
        const auto& wanted = *static_cast<media_link_desc*>(argument);
        const auto id_of = [](const media_pad_desc& pad) { return pad.entity + 1 + pad.index; };
        for (media_v2_link& one : links)
            if (one.source_id == id_of(wanted.source) && one.sink_id == id_of(wanted.sink))
                one.flags = wanted.flags;
    } else if (request != MEDIA_IOC_DEVICE_INFO) {
        return ENOTTY;
    }
    return 0;
}

}  // namespace fake

// The scene, the controls and the sub-devices.
#include "tests/camera/fake/machine.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <sstream>

namespace fake {

Scene::Scene(const std::string& words) {
    std::istringstream stream(words);
    for (std::string word; stream >> word;) {
        const size_t equals = word.find('=');
        words_.emplace(word.substr(0, equals), word.substr(equals + 1));
    }
}

bool Scene::has(const std::string& key, int64_t number) const {
    const auto [first, last] = words_.equal_range(key);
    return std::any_of(first, last, [&](const auto& word) { return word.second == std::to_string(number); });
}

std::string Scene::text(const std::string& key, const std::string& otherwise) const {
    return has(key) ? words_.find(key)->second : otherwise;
}

int64_t Scene::number(const std::string& key, int64_t otherwise) const {
    return std::stoll(text(key, std::to_string(otherwise)));
}

int64_t Control::at(int64_t frame) const {
    return history.empty() ? value : std::prev(history.upper_bound(frame))->second;
}

int Device::call(unsigned request, void* argument, int /*descriptor*/) {
    if (request == VIDIOC_G_EXT_CTRLS || request == VIDIOC_S_EXT_CTRLS)
        return transfer(*static_cast<v4l2_ext_controls*>(argument)->controls, request == VIDIOC_S_EXT_CTRLS);
    if (request != VIDIOC_QUERY_EXT_CTRL) return ENOTTY;
    auto& about = *static_cast<v4l2_query_ext_ctrl*>(argument);
    if (!controls.contains(about.id)) return EINVAL;
    const Control& control = controls.at(about.id);
    about.type = about.id == V4L2_CID_PIXEL_RATE ? V4L2_CTRL_TYPE_INTEGER64 : V4L2_CTRL_TYPE_INTEGER;
    about.minimum = control.least;
    about.maximum = control.most;
    about.step = 1;
    about.flags = control.read_only ? V4L2_CTRL_FLAG_READ_ONLY : 0;
    return 0;
}

int Device::transfer(v4l2_ext_control& one, bool writing) {
    if (!controls.contains(one.id)) return EINVAL;
    Control& control = controls.at(one.id);
    if (writing) {
        const bool is_automatic = (one.id == V4L2_CID_EXPOSURE_ABSOLUTE &&
                                   controls.at(V4L2_CID_EXPOSURE_AUTO).value != V4L2_EXPOSURE_MANUAL);
        if (control.read_only || is_automatic) return EACCES;
        control.history.try_emplace(INT64_MIN, control.value);
        control.value = std::clamp<int64_t>(one.value, control.least, control.most);
        control.history[clock->streaming ? clock->frame_under_way() + control.delay : INT64_MIN] =
            control.value;
        ++control.writes;
        if (one.id == V4L2_CID_VBLANK)
            controls.at(V4L2_CID_EXPOSURE).most = clock->shape.height + control.value - 4;
    }
    if (one.id == V4L2_CID_PIXEL_RATE)
        one.value64 = control.value;
    else
        one.value = static_cast<int32_t>(control.value);
    return 0;
}

int Subdevice::call(unsigned request, void* argument, int descriptor) {
    if (request == VIDIOC_SUBDEV_G_FMT || request == VIDIOC_SUBDEV_S_FMT) {
        auto& call = *static_cast<v4l2_subdev_format*>(argument);
        if (call.pad >= pads.size()) return EINVAL;
        if (request == VIDIOC_SUBDEV_S_FMT) pads[call.pad] = call.format;
        call.format = pads[call.pad];
        return 0;
    }
    if (request == VIDIOC_SUBDEV_ENUM_FRAME_SIZE && is_sensor) {
        auto& entry = *static_cast<v4l2_subdev_frame_size_enum*>(argument);
        if (entry.index > 1 ||
            (entry.code != MEDIA_BUS_FMT_SRGGB10_1X10 && entry.code != MEDIA_BUS_FMT_SRGGB8_1X8))
            return EINVAL;
        entry.min_width = entry.max_width = 64 << entry.index;
        entry.min_height = entry.max_height = 48 << entry.index;
        return 0;
    }
    // The receiver's sub-device tells when a frame starts.
    const bool is_herald = pads.size() == 2 && !machine.scene.has("no-events");
    if (is_herald && (request == VIDIOC_SUBSCRIBE_EVENT || request == VIDIOC_UNSUBSCRIBE_EVENT)) {
        clock->subscribed = request == VIDIOC_SUBSCRIBE_EVENT;
        return 0;
    }
    if (is_herald && request == VIDIOC_DQEVENT) {
        if (clock->events.empty()) return ENOENT;
        *static_cast<v4l2_event*>(argument) = {V4L2_EVENT_FRAME_SYNC,
                                               {.frame_sync = {clock->events.front()}}};
        clock->events.pop_front();
        return 0;
    }
    return Device::call(request, argument, descriptor);
}

Machine::Machine(const std::string& words) : scene(words) {
    const auto add = [&](const std::string& stem, int index, auto device) -> auto& {
        auto& added = *device;
        added.minor = 1000 + devices.size();  // Above any real device's.
        devices["/dev/" + stem + std::to_string(index)] = std::move(device);
        return added;
    };
    for (int index = 0; index < 4; ++index)
        add("video", index, std::make_unique<Video>(*this, static_cast<Video::Kind>(index)));
    for (int index = 0; index < 4; ++index)
        add("v4l-subdev", index, std::make_unique<Subdevice>(*this)).clock = &video(2);
    for (int index = 0; index < 2; ++index) add("media", index, std::make_unique<Media>(*this, index == 0));

    video(0).controls = {{V4L2_CID_EXPOSURE_AUTO, {0, 3, V4L2_EXPOSURE_APERTURE_PRIORITY}},
                         {V4L2_CID_EXPOSURE_ABSOLUTE, {3, 2047, 250, 2}},
                         {V4L2_CID_GAIN, {0, 255, 0}},
                         {V4L2_CID_FOCUS_AUTO, {0, 1, 1}},
                         {V4L2_CID_FOCUS_ABSOLUTE, {0, 250, 0}}};
    const v4l2_mbus_framefmt raw{64, 48, MEDIA_BUS_FMT_SRGGB10_1X10};
    subdevice(0).pads.assign(
        2, scene.has("mismatched") ? v4l2_mbus_framefmt{640, 480, MEDIA_BUS_FMT_UYVY8_1X16} : raw);
    subdevice(2).controls = {{V4L2_CID_FOCUS_ABSOLUTE, {0, 1000, 0, 2}}};
    for (const int index : {1, 3}) {
        Subdevice& sensor = subdevice(index);
        sensor.is_sensor = true;
        sensor.pads = {raw};
        sensor.controls = {{V4L2_CID_EXPOSURE, {1, 996, 100, 2}},
                           {V4L2_CID_ANALOGUE_GAIN, {0, 232, 0, scene.number("gain-delay", 1)}},
                           {V4L2_CID_HBLANK, {0, 4000, line_length - raw.width, 0, true}},
                           {V4L2_CID_VBLANK, {202, 3952, 952}},
                           {V4L2_CID_PIXEL_RATE, {pixel_rate, pixel_rate, pixel_rate, 0, true}}};
        if (scene.has("no-pixel-rate")) sensor.controls.erase(V4L2_CID_PIXEL_RATE);
    }
    keep_state(false);
}

void Machine::keep_state(bool writing) {
    std::fstream file(scene.text("state", ""), writing ? std::ios::out : std::ios::in);
    const auto keep = [&](auto& items) {
        const auto bytes = static_cast<std::streamsize>(items.size() * sizeof items[0]);
        if (writing)
            file.write(reinterpret_cast<char*>(items.data()), bytes);
        else
            file.read(reinterpret_cast<char*>(items.data()), bytes);
    };
    keep(dynamic_cast<Media&>(*devices.at("/dev/media1")).links);
    for (int index = 0; index < 4; ++index) keep(subdevice(index).pads);
}

}  // namespace fake

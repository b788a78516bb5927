#include "modules/v4l2/discovery.h"

#include <clumen/base/text.h>

#include "modules/v4l2/camera.h"

namespace clumen::v4l2 {
namespace {

std::string describe(const Camera& camera) {
    std::string text = formatted("{}: {}\n", camera.video().path(), camera.video().name());
    if (const auto& route = camera.route()) {
        text += formatted("   sensor {} ({}), through {}\n", route->sensor().name, route->sensor().path,
                          route->media);
        if (route->lens) text += formatted("   lens {} ({})\n", route->lens->name, route->lens->path);
    }
    for (const std::string& line : describe(camera.modes())) text += formatted("   {}\n", line);
    return text;
}

}  // namespace

bool is_camera(const std::string& path) {
    const dev_t number = device_number(path);
    return number ? is_v4l2_device(number) : path.starts_with("/dev/video") || path.starts_with("/dev/v4l/");
}

std::string list_cameras() {
    std::string text;
    for (const NodeName& file : find_nodes("video")) {
        try {
            text += describe(Camera(file.path, {}));
        } catch (const Error& error) {
            // Metadata nodes and codecs are not worth a line.
            if (error.code() != ErrorCode::Unsupported)
                text += formatted("{}: {}\n", file.path, error.what());
        }
    }
    return text;
}

}  // namespace clumen::v4l2

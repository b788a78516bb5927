#include "modules/lens/rig.h"

#include <algorithm>

#include <clumen/base/text.h>

namespace clumen::lens {
namespace {

/// Only the lens's centre hints at whether the frames are those that it was calibrated with.
Camera with_size(Camera camera, int width, int height) {
    const Vec2 centre = camera.lens.center;
    if (std::abs(centre.x / width - 0.5) > 0.15 || std::abs(centre.y / height - 0.5) > 0.15)
        fail(ErrorCode::InvalidArgument,
             "camera '{}' has no size, and its centre ({:.0f}, {:.0f}) is far from that of these {}x{} "
             "frames; add image_width and image_height to its file",
             camera.name, centre.x, centre.y, width, height);
    camera.lens.width = width;
    camera.lens.height = height;
    return camera;
}

}  // namespace

std::optional<Vec3> Camera::unproject(Vec2 pixel) const {
    const auto ray = lens.unproject(pixel - origin());
    return ray ? std::optional(rotation * *ray) : std::nullopt;
}

double Camera::brightness(double angle) const {
    const double a2 = angle * angle;
    return 1 + a2 * (vignetting[0] + a2 * (vignetting[1] + a2 * vignetting[2]));
}

Camera Camera::fitted(int width, int height) const {
    if (lens.width == 0) return with_size(*this, width, height);
    const SharedFrame frame = shared.value_or(SharedFrame{lens.width, lens.height});
    const double x = 1.0 * width / frame.width;
    const double y = 1.0 * height / frame.height;
    // A scaler rounds one side, to an even number at worst.
    if (std::abs(frame.height * x - height) > 1.01 && std::abs(frame.width * y - width) > 1.01)
        fail(ErrorCode::InvalidArgument,
             "camera '{}' is calibrated for {}x{}, but its frames are {}x{}, which is another shape; "
             "calibrate at that size, or crop or scale afterwards",
             name, frame.width, frame.height, width, height);

    const auto whole = [](double place) { return static_cast<int>(std::lround(place)); };
    Camera camera = *this;
    // The lens is scaled with the whole frame, since its own picture's edges may not fall on whole pixels.
    camera.lens.width = frame.width;
    camera.lens.height = frame.height;
    camera.lens.center = lens.center + origin();
    camera.lens = camera.lens.rescaled(width, height);
    if (!shared) return camera;
    camera.shared = {width, height, whole(frame.left * x), whole(frame.top * y)};
    camera.lens.width = whole((frame.left + lens.width) * x) - camera.shared->left;
    camera.lens.height = whole((frame.top + lens.height) * y) - camera.shared->top;
    camera.lens.center = camera.lens.center - camera.origin();
    return camera;
}

std::vector<double> Camera::coefficients() const {
    std::vector<double> k = rotation.inverse().matrix.rows();
    for (const double term : lens.coefficients(origin())) k.push_back(term);
    return k;
}

int Rig::input_count() const {
    return std::ranges::max(cameras, {}, &Camera::input).input + 1;
}

std::vector<std::string> Rig::names() const {
    std::vector<std::string> all(cameras.size());
    std::ranges::transform(cameras, all.begin(), &Camera::name);
    return all;
}

const Camera& Rig::camera(std::string_view name) const {
    const auto found = std::ranges::find(cameras, name, &Camera::name);
    if (found == cameras.end())
        fail(ErrorCode::InvalidArgument, "the rig has no camera '{}'; {}", name, suggest(name, names()));
    return *found;
}

}  // namespace clumen::lens

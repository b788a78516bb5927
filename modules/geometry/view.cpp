#include "modules/geometry/view.h"

#include <clumen/base/text.h>

#include "modules/common/warp_parameters.h"

namespace clumen {
namespace {

using namespace lens;

/// In degrees. Above it a cylinder's picture is mostly stretch.
constexpr int cylinder_limit = 55;

View::Projection projection_named(const std::string& name) {
    if (name == "rectilinear") return View::Projection::Rectilinear;
    return name == "cylindrical" ? View::Projection::Cylindrical : View::Projection::Equirectangular;
}

/// Nothing if the rig says how the camera is turned.
std::optional<double> mount_pitch(const Value& mount) {
    if (const double* pitch = std::get_if<double>(&mount)) return *pitch;
    const auto& name = std::get<std::string>(mount);
    if (name == "rig") return std::nullopt;
    return name == "wall" ? 0 : std::copysign(90, name == "floor" ? 1 : -1);
}

/// How far down a panorama a pitch in degrees lies, in focal lengths.
double drop(View::Projection projection, double pitch) {
    if (projection == View::Projection::Equirectangular) return -radians(pitch);
    return -std::tan(radians(std::clamp(pitch, -89.0, 89.0)));
}

}  // namespace

View::View(Camera camera, const Settings& settings)
    : camera_(std::move(camera)), projection_(projection_named(settings.text("projection"))) {
    if (const auto pitch = mount_pitch(settings.value("mount"))) {
        pitch_ = *pitch;
        camera_.rotation = Rotation::from_angles({.pitch = pitch_});
    }
    if (projection_ == Projection::Rectilinear)
        frame_rectilinear(settings);
    else
        frame_panorama(settings);
    if (!settings.is_set("camera-matrix")) return;
    const std::vector<double>& matrix = settings.list("camera-matrix");
    focal_ = {matrix[0], matrix[1]};
    center_ = {matrix[2], matrix[3]};
    if (focal_.x <= 0 || focal_.y <= 0)
        fail(ErrorCode::InvalidArgument,
             "dewarp: camera-matrix is fx,fy,cx,cy, and fx and fy must be above 0");
}

void View::frame_rectilinear(const Settings& settings) {
    const Lens& lens = camera_.lens;
    const Grid size = chosen_size(settings, lens.width, lens.height);
    width_ = size.width;
    height_ = size.height;
    const Lens plain =
        Lens::rectilinear(width_, height_, settings.is_set("fov") ? settings.number("fov") : 90);
    focal_ = plain.focal;
    center_ = plain.center;
    if (settings.is_set("fov")) {
        if (settings.number("fov") >= 180)
            fail(ErrorCode::InvalidArgument,
                 "dewarp: a rectilinear view's fov must be under 180; for more, set projection=cylindrical, "
                 "and for the lens's own angle, lens-fov");
        return;
    }
    // As cv::undistort: the lens's own scale and centre.
    const double scale = 1.0 * width_ / lens.width;
    focal_ = lens.pixels_per_radian() * scale;
    center_ = center_ + (lens.center - Vec2{lens.width - 1.0, lens.height - 1.0} * 0.5) * scale;
}

bool View::sees(double yaw, double pitch) const {
    return camera_.lens.sees(camera_.rotation.inverse() *
                             (Rotation::from_angles({yaw, pitch}) * Vec3{0, 0, 1}));
}

void View::frame_panorama(const Settings& settings) {
    // The band that the camera sees straight ahead, and how far round it sees the middle of that.
    const int limit = projection_ == Projection::Cylindrical ? cylinder_limit : 90;
    std::vector<int> pitches;
    // A shade inside each, so that a lens of just 180 degrees reaches the poles.
    for (int pitch = -limit; pitch <= limit; ++pitch)
        if (sees(0, pitch * 0.999)) pitches.push_back(pitch);
    if (pitches.size() < 2) pitches = {-limit, limit};
    const double top = drop(projection_, pitches.back());
    const double bottom = drop(projection_, pitches.front());
    const double middle = (top + bottom) / 2;
    pitch_ = -degrees(projection_ == Projection::Cylindrical ? std::atan(middle) : middle);
    int side = 180;
    while (side > 1 && !sees(side - 0.5, pitch_) && !sees(0.5 - side, pitch_)) --side;

    const double across = radians(settings.is_set("fov") ? settings.number("fov") : 2 * side);
    const double sharpest = std::min(camera_.lens.pixels_per_radian().x, max_frame_size / 2.0 / across);
    const Grid size =
        chosen_size(settings, even_size(sharpest * across), even_size(sharpest * (bottom - top)));
    width_ = size.width;
    height_ = size.height;
    focal_ = Vec2{1, 1} * (width_ / across);
    center_ = Vec2{width_ - 1.0, height_ - 1.0} * 0.5;
    if (projection_ == Projection::Cylindrical) return;
    // Tall enough to reach a pole, it stops there.
    const double spare = std::max(90 - degrees(height_ / 2.0 / focal_.y), 0.0);
    pitch_ = std::clamp(pitch_, -spare, spare);
}

std::vector<double> View::coefficients(const Settings& settings) const {
    const Vec2 focal = focal_ * settings.number("zoom");
    const double pitch = pitch_ + settings.number("tilt");
    // A panorama slides up and down instead of turning, so that what is upright stays so.
    const bool slides = projection_ != Projection::Rectilinear;
    const Rotation turn =
        Rotation::from_angles({settings.number("pan"), slides ? 0 : pitch, settings.number("roll")});
    Camera seen_from_view = camera_;
    seen_from_view.rotation = turn.inverse() * camera_.rotation;

    std::vector<double> k{1 / focal.x, -center_.x / focal.x, 1 / focal.y,
                          -center_.y / focal.y + (slides ? drop(projection_, pitch) : 0)};
    for (const double term : seen_from_view.coefficients()) k.push_back(term);
    return k;
}

}  // namespace clumen

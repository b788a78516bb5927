#include <clumen/base/text.h>

#include "modules/common/files_named.h"
#include "modules/common/warp_parameters.h"
#include "modules/geometry/view.h"
#include "modules/lens/chosen_camera.h"

namespace clumen {
namespace {

using namespace lens;

Camera plain_fisheye(const Picture& picture, const Settings& settings) {
    const auto circle = settings.is_set("lens-circle") ? settings.list("lens-circle") : std::vector<double>{};
    const double diameter = circle.empty() ? std::min(picture.width, picture.height) : 2 * circle[2];
    if (diameter < 1)
        fail(ErrorCode::InvalidArgument, "dewarp: lens-circle is x,y,radius, and the radius is too small");
    Camera camera{
        .lens = Lens::equidistant(picture.width, picture.height, settings.number("lens-fov"), diameter)};
    if (!circle.empty()) camera.lens.center = {circle[0], circle[1]};
    return camera;
}

class Dewarp : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    std::vector<std::filesystem::path> files() const override { return files_named(*settings(), {"rig"}); }

    void check() const override {
        const auto now = settings();
        if (now->is_set("rig") && (now->is_set("lens-fov") || now->is_set("lens-circle")))
            fail(ErrorCode::InvalidArgument,
                 "dewarp takes its lens from rig=, or from lens-fov and lens-circle, but not both");
        check_camera_has_rig("dewarp", *now);
        if (now->is_set("fov") && now->is_set("camera-matrix"))
            fail(ErrorCode::InvalidArgument, "dewarp takes fov or camera-matrix, but not both");
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const View view(settings.is_set("rig")
                            ? chosen_camera("dewarp", settings).fitted(picture.width, picture.height)
                            : plain_fisheye(picture, settings),
                        settings);
        if (view.projection() != View::Projection::Rectilinear || settings.is_set("fov"))
            picture.pixel_aspect = {1, 1};
        Stage map{
            .source = CLSource::builtin("geometry/dewarp.cl"),
            .function = "dewarp_map",
            .coefficients = {4 + Camera::coefficient_count,
                             [view](const FrameState& frame) { return view.coefficients(frame.settings); }},
            .constants = {static_cast<int>(view.projection())}};
        return graph.warp(std::move(picture), {.width = view.width(),
                                               .height = view.height(),
                                               .filter = method_of(settings),
                                               .map = std::move(map),
                                               .smooth = true});
    }
};

}  // namespace

HandlerInfo dewarp_handler() {
    using Type = Parameter::Type;
    return {
        .name = "dewarp",
        .summary = "Takes out a lens's distortion, or looks around in a fisheye's picture",
        .accepts = accepts_to_warp(),
        .parameters =
            {{.name = "rig",
              .type = Type::Text,
              .help = "The calibration: a rig file, or OpenCV's, ROS's or OCamCalib's"},
             {.name = "camera", .type = Type::Text, .help = "Which of the rig's cameras, if it has several"},
             {.name = "lens-fov",
              .help = "With no rig: degrees across the circle of an equidistant fisheye",
              .initial = 180.0,
              .minimum = 10,
              .maximum = 360},
             {.name = "lens-circle",
              .type = Type::List,
              .help = "That circle's x, y and radius; else the largest that fits",
              .minimum = -max_frame_size,
              .maximum = max_frame_size,
              .lengths = {3}},
             {.name = "mount",
              .type = Type::Choice,
              .help = "How the camera is held: level, facing down or up, as the rig says, or its pitch in "
                      "degrees",
              .initial = "wall",
              .minimum = -90,
              .maximum = 90,
              .choices = {"wall", "ceiling", "floor", "rig"}},
             {.name = "projection",
              .type = Type::Choice,
              .help = "rectilinear keeps all lines straight; the others are panoramas",
              .initial = "rectilinear",
              .choices = {"rectilinear", "cylindrical", "equirectangular"}},
             {.name = "fov",
              .help =
                  "Degrees across the output; else the lens's own scale, or for a panorama all that it sees",
              .minimum = 1,
              .maximum = 360},
             {.name = "camera-matrix",
              .type = Type::List,
              .help = "In place of fov: the output's fx, fy, cx and cy, as in OpenCV's new camera matrix",
              .minimum = -1e6,
              .maximum = 1e6,
              .lengths = {4}},
             angle_parameter("pan", "Degrees to the right"),
             angle_parameter("tilt", "Degrees up"),
             angle_parameter("roll", "Degrees that the view turns clockwise"),
             {.name = "zoom",
              .help = "Magnifies",
              .initial = 1.0,
              .minimum = 0.05,
              .maximum = 50,
              .live = true},
             size_parameter("width", "Output columns; else the input's, or what keeps a panorama's detail"),
             size_parameter("height", "Output rows; else what keeps the shape"),
             method_parameter()},
        .create = create_handler<Dewarp>,
    };
}

}  // namespace clumen

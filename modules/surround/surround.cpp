#include <clumen/base/text.h>
#include <clumen/pipeline/lower/convert.h>

#include "modules/common/files_named.h"
#include "modules/common/warp_parameters.h"
#include "modules/lens/rig_file.h"
#include "modules/surround/ground.h"
#include "modules/surround/sprite.h"

namespace clumen {
namespace {

using namespace lens;
using namespace surround;

constexpr size_t max_cameras = 8;
/// The kernels read no picture's rim.
constexpr int least_side = 32;
/// In degrees. A calibration seldom says where a fisheye's circle ends, and its rim is dark and soft.
constexpr double widest_fov = 190;

Accepts in_colour() {
    return {.models = {ColorModel::Rgb, ColorModel::Yuv}};
}

Rig vehicle_rig(const Settings& settings) {
    if (!settings.is_set("rig"))
        fail(ErrorCode::InvalidArgument,
             "surround needs rig=, a file that `clumen calibrate surround` makes");
    Rig rig = load_rig(settings.text("rig"));
    if (rig.cameras.size() > max_cameras)
        fail(ErrorCode::InvalidArgument, "surround takes up to {} cameras, but {} has {}", max_cameras,
             settings.text("rig"), rig.cameras.size());
    for (Camera& camera : rig.cameras) {
        if (camera.position.y >= 0)
            fail(ErrorCode::InvalidArgument,
                 "surround: camera '{}' is not above the ground; its position's y must be minus its height "
                 "in metres",
                 camera.name);
        camera.lens.fov = std::min(camera.lens.fov, widest_fov);
    }
    return rig;
}

Outline outline_of(const Rig& rig, const Settings& settings) {
    if (!settings.is_set("vehicle")) return Outline::around(rig);
    const std::vector<double>& sides = settings.list("vehicle");
    const Vec2 least{sides[0], sides[1]};
    const Vec2 most{sides[2], sides[3]};
    if (most.x <= least.x || most.y <= least.y)
        fail(ErrorCode::InvalidArgument,
             "surround: vehicle is its left x, back z, right x and front z, as in -1,-2.4,1,2.4");
    return {(least + most) * 0.5, (most - least) * 0.5};
}

Planes add_vehicle(Graph& graph, const Planes& ground, const Viewer& viewer, const Settings& settings) {
    const Vec2 size = viewer.vehicle.half_size * 2;
    const double pixels_per_metre = viewer.size.width / viewer.span;
    const Sprite sprite =
        settings.is_set("vehicle-picture")
            ? Sprite::load_png(settings.text("vehicle-picture")).shrunk(size.x * pixels_per_metre)
            : Sprite::drawn(size, pixels_per_metre);
    const auto [red, green, blue] = sprite.rim_color();
    const double corner = 0.3 * std::min(size.x, size.y);
    const std::vector<double> shape{size.x / 2,          size.y / 2, corner, sprite.width + 2.0,
                                    sprite.height + 2.0, red,        green,  blue};
    const auto derive = [viewer, shape](const FrameState& frame) {
        const Eye eye = viewer.eye(frame.settings);
        std::vector<double> k = viewer.vehicle_bounds(eye);
        for (const double term : eye.coefficients({viewer.vehicle.center.x, 0, viewer.vehicle.center.y}))
            k.push_back(term);
        for (const double term : shape) k.push_back(term);
        return k;
    };
    return graph.add(Stage{.label = "vehicle",
                           .source = CLSource::builtin("surround/vehicle.cl"),
                           .function = "surround_vehicle",
                           .inputs = {Operand::point(ground)},
                           .outputs = 3,
                           .coefficients = {4 + Eye::coefficient_count + shape.size(), derive},
                           .table = sprite.table()});
}

class Surround : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    std::vector<std::filesystem::path> files() const override {
        return files_named(*settings(), {"rig", "vehicle-picture"});
    }

    Picture expand(Graph& graph, Picture first, const Settings& settings) override {
        const Colorimetry color = first.color;
        RigInputs inputs = take_rig_inputs(graph, std::move(first), vehicle_rig(settings), in_colour());
        for (Picture& picture : inputs.pictures)
            picture = to_light(graph, std::move(picture), color.transfer, color.primaries);

        for (const Camera& camera : inputs.rig.cameras)
            if (std::min(camera.lens.width, camera.lens.height) < least_side)
                fail(ErrorCode::InvalidArgument,
                     "surround: camera '{}' is {}x{}, but needs at least {} pixels each way", camera.name,
                     camera.lens.width, camera.lens.height, least_side);

        const bool in_bowl = settings.text("view") == "bowl";
        const Viewer viewer{in_bowl,
                            in_bowl ? chosen_size(settings, 1280, 720) : chosen_size(settings, 1000, 1280),
                            outline_of(inputs.rig, settings), settings.number("span")};
        return {.planes = add_vehicle(graph, add_ground(graph, inputs, viewer, method_of(settings)), viewer,
                                      settings),
                .width = viewer.size.width,
                .height = viewer.size.height,
                .color = color,
                .pixel_aspect = {1, 1},
                .framing = {viewer.size.width, viewer.size.height}};
    }
};

}  // namespace

HandlerInfo surround_handler() {
    using Type = Parameter::Type;
    return {
        .name = "surround",
        .summary = "Joins a vehicle's cameras into a bird's-eye or bowl view",
        .accepts = in_colour(),
        .parameters =
            {{.name = "rig",
              .type = Type::Text,
              .help = "The rig file, whose cameras are the inputs in order"},
             {.name = "view",
              .type = Type::Choice,
              .help = "top is to scale, from straight above; bowl also shows what stands farther off",
              .initial = "top",
              .choices = {"top", "bowl"}},
             {.name = "span",
              .help = "Metres across the top view, or across the bowl's flat floor",
              .initial = 10.0,
              .minimum = 2,
              .maximum = 200},
             angle_parameter("pan", "Degrees that the viewer turns right, circling the vehicle"),
             {.name = "tilt",
              .help = "Degrees that the bowl's viewer looks up; -90 is straight down",
              .initial = -35.0,
              .minimum = -90,
              .maximum = -10,
              .live = true},
             {.name = "zoom",
              .help = "Magnifies",
              .initial = 1.0,
              .minimum = 0.5,
              .maximum = 20,
              .live = true},
             {.name = "feather",
              .help = "Degrees over which one camera fades into the next",
              .initial = 12.0,
              .minimum = 1,
              .maximum = 45,
              .live = true},
             {.name = "match",
              .type = Type::Switch,
              .help = "Evens out the cameras' brightness and colour",
              .initial = 1.0,
              .live = true},
             {.name = "vehicle",
              .type = Type::List,
              .help = "Its left x, back z, right x and front z in metres; else just round the cameras",
              .minimum = -100,
              .maximum = 100,
              .lengths = {4}},
             {.name = "vehicle-picture",
              .type = Type::Text,
              .help = "A PNG of it from above, front at the top; else a plain car"},
             size_parameter("width", "Output columns; else 1000, or 1280 for the bowl"),
             size_parameter("height", "Output rows; else what keeps a shape of 1000x1280, or 1280x720"),
             method_parameter()},
        .create = create_handler<Surround>,
    };
}

}  // namespace clumen

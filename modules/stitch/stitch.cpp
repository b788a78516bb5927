#include <clumen/base/text.h>
#include <clumen/pipeline/intake.h>

#include "modules/common/files_named.h"
#include "modules/common/warp_parameters.h"
#include "modules/lens/rig_file.h"
#include "modules/lens/rig_inputs.h"
#include "modules/stitch/layout_table.h"
#include "modules/stitch/panorama.h"
#include "modules/stitch/planes.h"

namespace clumen {
namespace {

using namespace stitching;

Rig rig_for(const Picture& picture, const Settings& settings) {
    if (!settings.is_set("rig"))
        return dual_fisheye(picture.width, picture.height,
                            settings.is_set("fov") ? settings.number("fov") : usual_fov);
    Rig rig = lens::load_rig(settings.text("rig"));
    check_camera_count(rig);
    return rig;
}

/// Twice as wide as high, unless both are given. With neither, it keeps the cameras' detail.
Grid panorama_size(const Rig& rig, const Picture& picture, const Settings& settings) {
    const int width = settings.is_set("width") ? settings.integer("width") : 0;
    const int height = settings.is_set("height") ? settings.integer("height") : 0;
    if (width || height)
        return {width ? width : std::min(2 * height, max_frame_size),
                height ? height : std::max(width / 4 * 2, min_frame_size)};
    if (rig.input_count() == 1) return {picture.width, std::max(picture.width / 4 * 2, min_frame_size)};
    double focal = 0;
    for (const Camera& camera : rig.cameras) focal = std::max(focal, camera.lens.pixels_per_radian().x);
    const int rows = 16 * static_cast<int>(std::clamp(std::round(focal * std::numbers::pi / 16), 1.0, 240.0));
    return {2 * rows, rows};
}

/// Shows `stitcher` each frame's thumbnails, and returns the table of what it then knows.
Plane add_host_work(Graph& graph, const std::shared_ptr<Stitcher>& stitcher,
                    const std::vector<Thumbnail>& thumbnails, YuvMatrix matrix) {
    const auto copies = HostThumbnails::add(graph, thumbnails, Stitcher::looks_at);
    graph.add(HostStep{.label = "seams", .run = [=](const FrameState& frame, std::span<const int64_t>) {
                           stitcher->advance(frame.index, copies->pictures());
                       }});
    const auto fill = [stitcher, to_rgb = rgb_to_yuv_matrix(matrix).inverse()](const FrameState& frame,
                                                                               std::span<float> table) {
        const Settings& now = frame.settings;
        const lens::Angles turn{now.number("pan"), now.number("tilt"), now.number("roll")};
        write_table(*stitcher, lens::Rotation::from_angles(turn), to_rgb, table);
    };
    return graph.add(HostPlanes{"layout", {{table_size(stitcher->seams().size()), 1}}, fill}).front();
}

class Stitch : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    void check() const override {
        if (settings()->is_set("rig") && settings()->is_set("fov"))
            fail(ErrorCode::InvalidArgument,
                 "stitch takes rig= or fov=, not both: a rig file has its own lenses");
    }

    std::vector<std::filesystem::path> files() const override { return files_named(*settings(), {"rig"}); }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        if (!settings.is_set("rig"))
            graph.shared<SpareInputs>().advice = "to stitch several, give rig=, from clumen calibrate stitch";
        auto [rig, pictures] =
            lens::take_rig_inputs(graph, picture, rig_for(picture, settings), info().accepts);
        std::vector<Thumbnail> thumbnails;
        for (Picture& input : pictures) {
            input = made_like(graph, std::move(input), picture);
            thumbnails.push_back(add_thumbnail(graph, input, shrink_factor(rig, strip_step)));
        }
        const auto stitcher = std::make_shared<Stitcher>(
            rig, Stitcher::Options{.align = settings.enabled("align"),
                                   .any_fov = !settings.is_set("fov") && !settings.is_set("rig"),
                                   .exposure = settings.enabled("match"),
                                   .course = {settings.text("seam") == "auto", settings.enabled("parallax")},
                                   .gamma = picture.color.transfer.curve == Transfer::Linear ? 1 : 1 / 2.2});
        if (stitcher->seams().empty())
            graph.warn("no two of stitch's cameras overlap, so it can neither align nor blend them");

        const Grid wanted = panorama_size(rig, picture, settings);
        // The mesh of a smaller panorama would be coarser than an overlap, so that is averaged from a larger.
        const int across = 359 / wanted.width + 1;
        const int down = 179 / wanted.height + 1;
        const Grid size{across * wanted.width, down * wanted.height};
        const YuvMatrix matrix = thumbnail_matrix(picture);
        Mesh mesh = add_mesh(graph, add_host_work(graph, stitcher, thumbnails, matrix), size,
                             static_cast<int>(rig.cameras.size()));
        if (const int levels = settings.integer("bands") - 1; levels > 0 && !stitcher->seams().empty()) {
            mesh.offsets = add_band_offsets(graph, mesh, thumbnails, stitcher->seams(), levels);
            if (picture.model == ColorModel::Rgb)
                mesh.offsets = apply_matrix(graph, "mesh", mesh.offsets,
                                            Coefficients::fixed(rgb_to_yuv_matrix(matrix).inverse().rows()));
        }
        picture.planes =
            add_panorama(graph, rig, pictures, mesh, size, method_of(settings) == Filter::Bicubic);
        picture.alpha.reset();
        picture.width = size.width;
        picture.height = size.height;
        picture.pixel_aspect = {};
        if (size != wanted)
            picture = graph.warp(std::move(picture), {.width = wanted.width,
                                                      .height = wanted.height,
                                                      .x = {1.0 * across, (across - 1) / 2.0},
                                                      .y = {1.0 * down, (down - 1) / 2.0},
                                                      .filter = Filter::Area});
        picture.framing = {wanted.width, wanted.height};
        return picture;
    }
};

Parameter switch_parameter(std::string name, std::string help) {
    return {
        .name = std::move(name), .type = Parameter::Type::Switch, .help = std::move(help), .initial = 1.0};
}

}  // namespace

HandlerInfo stitch_handler() {
    using Type = Parameter::Type;
    return {
        .name = "stitch",
        .summary = "Joins a dual-fisheye frame, or a rig's 2 to 6 cameras, into an equirectangular panorama",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "fov",
              .help = "Degrees across each half of a side-by-side frame, to within 5; else found from the "
                      "overlap",
              .minimum = 180,
              .maximum = 280},
             {.name = "rig",
              .type = Type::Text,
              .help = "A rig file, in place of fov; several inputs need one"},
             size_parameter("width", "Output columns; else twice the rows, or what keeps the detail"),
             size_parameter("height", "Output rows; else half the columns"),
             angle_parameter("pan",
                             "Degrees to the right of the rig's front that the panorama's centre looks"),
             angle_parameter("tilt", "Degrees up that it looks"),
             angle_parameter("roll", "Degrees clockwise that the view is turned"),
             switch_parameter("align", "Refines the poses and lenses from the overlap"),
             switch_parameter("match", "Evens out exposure, colour and vignetting"),
             switch_parameter("parallax", "Shifts near things so that they meet on the seam"),
             {.name = "seam",
              .type = Type::Choice,
              .help = "auto goes round what is near or moving; fixed keeps to the middle of the overlap",
              .initial = "auto",
              .choices = {"auto", "fixed"}},
             {.name = "bands",
              .type = Type::Integer,
              .help = "1 only feathers the seam; each further band doubles the width of the transition",
              .initial = 5.0,
              .minimum = 1,
              .maximum = 5},
             method_parameter()},
        .create = create_handler<Stitch>,
    };
}

}  // namespace clumen

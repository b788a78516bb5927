#include <clumen/base/files.h>
#include <clumen/base/text.h>

#include "modules/common/files_named.h"
#include "modules/common/warp_parameters.h"
#include "modules/lens/chosen_camera.h"
#include "modules/stabilize/gyro_file.h"
#include "modules/stabilize/stabilizer.h"
#include "modules/stabilize/tracker.h"

namespace clumen {
namespace {

using namespace stabilize;
using Counts = std::span<const int64_t>;

std::optional<double> number_if_set(const Settings& settings, std::string_view name) {
    return settings.is_set(name) ? std::optional(settings.number(name)) : std::nullopt;
}

Extent extent_of(const Picture& picture) {
    const Framing& framing = picture.framing;
    const double way = std::copysign(1.0, framing.transpose ? framing.x.scale : framing.y.scale);
    return {picture.width, picture.height, framing.transpose ? Vec2{way, 0} : Vec2{0, way}};
}

/// The command's times start again at a cut or a loop, so it notes the file's own.
double position_of(const FrameState& frame) {
    if (const auto noted = frame.metadata.find("source.time"); noted != frame.metadata.end())
        return noted->second.at(0);
    return frame.timestamp ? std::chrono::duration<double>(*frame.timestamp).count()
                           : static_cast<double>(frame.index) / 30;
}

std::shared_ptr<const GyroSetup> load_gyro(GyroLoader& loader, const Settings& settings,
                                           const Extent& extent) {
    if (!settings.is_set("gyro")) return nullptr;
    const std::string& file = settings.text("gyro");
    GyroSetup setup{
        .name = file,
        .log = loader.load(file, settings.is_set("gyro-columns") ? settings.text("gyro-columns") : ""),
        .offset = number_if_set(settings, "gyro-offset").value_or(0),
        .reach = number_if_set(settings, "gyro-search").value_or(settings.is_set("gyro-offset") ? 0 : 2),
        .readout = number_if_set(settings, "readout")};
    if (settings.is_set("frame-times"))
        setup.frame_times =
            parse_frame_times(settings.text("frame-times"), read_file(settings.text("frame-times")));
    if (settings.is_set("gyro-axes")) setup.axes = GyroAxes::parse(settings.text("gyro-axes"));
    if (setup.log->unit() != 0) setup.unit = setup.log->unit();
    if (const auto* word = std::get_if<std::string>(&settings.value("gyro-units")))
        setup.unit = *word == "degrees" ? lens::radians(1) : 1;
    else if (settings.is_set("gyro-units"))
        setup.unit = settings.number("gyro-units");
    if (settings.is_set("fov"))
        setup.optics.emplace(
            extent, lens::Lens::rectilinear(extent.width, extent.height, settings.number("fov")).focal.x);
    if (settings.is_set("rig"))
        setup.optics.emplace(extent,
                             chosen_camera("stabilize", settings).fitted(extent.width, extent.height).lens);
    return std::make_shared<GyroSetup>(std::move(setup));
}

/// Adds the steps that leave each frame's coefficients in its note "view".
void add_steering(Graph& graph, const std::function<Stabilizer()>& start,
                  const std::optional<Tracker>& tracker, int lookahead) {
    // It belongs to the plan, since a handler also expands while an older plan is running.
    const auto state = std::make_shared<std::optional<Stabilizer>>();
    // Where one can be spared, a frame of the look-ahead lets the device work while the host does.
    const int slack = tracker && lookahead >= 8;
    if (slack)
        graph.add(HostStep{
            .label = "wait a frame", .frame_offset = slack, .run = [](const FrameState&, Counts) {}});
    const auto measure = [=](const FrameState& frame, Counts counts) {
        if (frame.index == 0) state->emplace(start());
        (*state)->add(position_of(frame), tracker ? tracker->read(counts) : Tracks{});
    };
    graph.add(HostStep{"measure motion", tracker ? std::optional(tracker->statistics()) : std::nullopt, 0,
                       measure});
    const auto steer = [=](const FrameState& frame, Counts) {
        const Settings& now = frame.settings;
        const View view = (*state)->next(
            {now.number("smoothing"), now.number("crop"), now.text("crop-mode") == "auto"}, frame.metadata);
        frame.notes["view"] = (*state)->optics().coefficients(view);
    };
    graph.add(HostStep{.label = "smooth the path", .frame_offset = lookahead - slack, .run = steer});
}

class Stabilize : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    std::vector<std::filesystem::path> files() const override {
        return files_named(*settings(), {"gyro", "frame-times", "rig"});
    }

    void check() const override {
        const auto now = settings();
        for (const char* name : {"frame-times", "gyro-columns", "gyro-axes", "gyro-units", "gyro-offset",
                                 "gyro-search", "fov", "rig"})
            if (now->is_set(name) && !now->is_set("gyro"))
                fail(ErrorCode::InvalidArgument,
                     "stabilize: {} goes with a gyro log; give one with gyro=", name);
        if (now->is_set("rig") && now->is_set("fov"))
            fail(ErrorCode::InvalidArgument, "stabilize takes its lens from rig or from fov, but not both");
        check_camera_has_rig("stabilize", *now);
        if (now->is_set("gyro-axes")) GyroAxes::parse(now->text("gyro-axes"));
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        if (std::min(picture.width, picture.height) < Tracker::least_size) {
            graph.warn(
                formatted("stabilize does nothing to a picture smaller than {0}x{0}", Tracker::least_size));
            return picture;
        }
        const Extent extent = extent_of(picture);
        const auto gyro = load_gyro(loader_, settings, extent);
        const double readout = number_if_set(settings, "readout").value_or(0);
        std::optional<Tracker> tracker;
        if (!gyro || !gyro->is_complete()) tracker.emplace(graph, picture);
        add_steering(
            graph, [=] { return Stabilizer(extent, gyro, readout); }, tracker, settings.integer("lookahead"));

        // `check` does not see changes to a running pipeline, which may leave a rig without a log.
        const bool calibrated = gyro && settings.is_set("rig");
        const bool sweeps = gyro || readout != 0;
        const size_t count = Optics::coefficient_count(calibrated, sweeps);
        const auto derive = [count](const FrameState& frame) {
            return std::vector(frame.notes.at("view").data(), frame.notes.at("view").data() + count);
        };
        Stage map{.source = CLSource::builtin("geometry/stabilize.cl"),
                  .function = "stabilize",
                  .coefficients = {count, derive},
                  .constants = {calibrated, sweeps}};
        return graph.warp(std::move(picture), {.width = extent.width,
                                               .height = extent.height,
                                               .filter = method_of(settings),
                                               .map = std::move(map),
                                               .smooth = true});
    }

private:
    GyroLoader loader_;
};

Parameter text(std::string name, std::string help) {
    return {.name = std::move(name), .type = Parameter::Type::Text, .help = std::move(help)};
}

Parameter number(std::string name, std::string help, double minimum, double maximum) {
    return {.name = std::move(name), .help = std::move(help), .minimum = minimum, .maximum = maximum};
}

}  // namespace

HandlerInfo stabilize_handler() {
    using Type = Parameter::Type;
    Parameter method = method_parameter();
    // Given the bare literal, g++ 12 falsely warns that it is freed.
    method.initial = std::string("bicubic");
    return {
        .name = "stabilize",
        .summary = "Takes out camera shake, from the picture or from a gyro log, and keeps pans",
        .accepts = accepts_to_warp(),
        .parameters =
            {{.name = "smoothing",
              .help = "In frames: movement with a period under about six times this is shake",
              .initial = 10.0,
              .minimum = 0,
              .maximum = 100,
              .live = true},
             {.name = "crop",
              .help = "The most of the width and height that may be lost",
              .initial = 0.08,
              .minimum = 0,
              .maximum = 0.5,
              .live = true},
             {.name = "crop-mode",
              .type = Type::Choice,
              .help = "auto crops as much as the shake calls for; fixed, always to the limit",
              .initial = "auto",
              .choices = {"auto", "fixed"},
              .live = true},
             {.name = "lookahead",
              .type = Type::Integer,
              .help = "Frames held back to see what is coming; 0 for live use",
              .initial = 15.0,
              .minimum = 0,
              .maximum = 120},
             method,
             number("readout",
                    "Seconds from a rolling shutter's first row to its last; else found with a gyro's "
                    "offset, or 0",
                    -0.1, 0.1),
             text("gyro", "A log of the camera's rates of turn, to use in place of tracking"),
             text("frame-times", "A file with each frame's time on the log's clock; else the stream's times"),
             text("gyro-columns",
                  "Names or numbers of the log's time, x, y and z columns; else they are looked for"),
             text("gyro-axes",
                  "The log's axes that point right, down and forward, such as -y,-x,-z; else found from the "
                  "picture"),
             {.name = "gyro-units",
              .type = Type::Choice,
              .help = "The log's, a second, or how many radians one is; else its heading's, or found",
              .minimum = 1e-9,
              .maximum = 1000,
              .choices = {"radians", "degrees"}},
             number("gyro-offset",
                    "Seconds to add to a frame's time to find it in the log; else found from the picture",
                    -86400, 86400),
             number(
                 "gyro-search",
                 "Seconds either side of gyro-offset to look for a better one; else 2, or 0 if that is given",
                 0, 60),
             number("fov", "Degrees across the picture, for a gyro; else found from the picture", 1, 170),
             text("rig",
                  "In place of fov, the lens's calibration: a rig file, or OpenCV's, ROS's or OCamCalib's"),
             text("camera", "Which of the rig's cameras, if it has several")},
        .create = create_handler<Stabilize>,
    };
}

}  // namespace clumen

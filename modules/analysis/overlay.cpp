#include <algorithm>
#include <bit>

#include <clumen/base/log.h>
#include <clumen/base/text.h>
#include <clumen/image/color_math.h>
#include <clumen/pipeline/lower/pyramid.h>

#include "modules/analysis/canvas.h"
#include "modules/analysis/neighbours.h"
#include "modules/analysis/tracker.h"

namespace clumen {
namespace {

constexpr int greatest_look_ahead = 16;
/// Marks a frame whose analysis is older than `max-age`, and which is therefore hidden whole.
constexpr const char* stale_note = "stale";

std::vector<std::string> labels_wanted(const Settings& settings) {
    std::vector<std::string> wanted = split(lowercase(settings.text("labels")), ',');
    for (std::string& label : wanted) label = std::string(trim(label));
    return wanted;
}

/// What a handler's host work needs to know of the picture.
struct Layout {
    int width;
    int height;
    Framing framing;
    /// A canvas's cell is 2 to the power of this, in pixels.
    int shift;

    Layout(const Picture& picture, int least_shift)
        : width(picture.width),
          height(picture.height),
          framing(picture.framing),
          shift(least_shift + static_cast<int>(std::bit_width(std::min(width, height) / 900U))) {}

    Grid cells() const { return {((width - 1) >> shift) + 1, ((height - 1) >> shift) + 1}; }

    /// Those that `labels` asks for, in the picture's pixels.
    std::vector<RegionOfInterest> regions(const FrameState& frame) const {
        const std::string& labels = frame.settings.text("labels");
        const std::vector<std::string> wanted = labels_wanted(frame.settings);
        std::vector<RegionOfInterest> found;
        for (const RegionOfInterest& region : regions_of(frame.metadata))
            if (labels.empty() || std::ranges::count(wanted, lowercase(region.label)) > 0)
                found.push_back(from_input(region, framing));
        return found;
    }

    /// A stage that changes `plane` by what the planes of cells say.
    Stage stage(std::string function, const Plane& plane, const Planes& by_cell) const {
        Stage made{.source = CLSource::builtin("analysis/overlay.cl"),
                   .function = std::move(function),
                   .inputs = {Operand::point({plane})},
                   .constants = {shift - plane.grid.subsampling.x, shift - plane.grid.subsampling.y}};
        for (const Plane& each : by_cell) made.inputs.push_back(Operand::anywhere(each));
        return made;
    }
};

/// Each ink's value in one of the picture's planes.
std::vector<double> inks_in(const Picture& picture, size_t plane) {
    constexpr std::array<std::array<double, 3>, Canvas::inks> colors{
        {{}, {}, {1, .6, .1}, {.2, .9, 1}, {1, .5, .9}, {.3, 1, .3}, {1, .95, .2}, {.7, .75, 1}}};
    // Reference white, in an HDR signal.
    const Transfer::Curve curve = picture.color.transfer.curve;
    const double white = curve == Transfer::Pq ? 0.58 : curve == Transfer::Hlg ? 0.75 : 1;
    const Matrix3 matrix =
        picture.model == ColorModel::Rgb ? Matrix3{} : rgb_to_yuv_matrix(picture.color.matrix);
    std::vector<double> values(Canvas::inks, 1);
    if (plane == picture.planes.size()) return values;
    const std::vector<double> row = matrix.rows(static_cast<int>(plane), 1);
    std::ranges::transform(colors, values.begin(), [&](const auto& color) {
        return white * (row[0] * color[0] + row[1] * color[1] + row[2] * color[2]);
    });
    return values;
}

Picture draw(Graph& graph, Picture picture) {
    const Layout layout(picture, 1);
    const auto note = [=](const FrameState& frame, std::span<const int64_t>) {
        for (const auto& region : layout.regions(frame)) add_region(frame.notes, region);
    };
    graph.add(HostStep{.frame_offset = 0, .run = note, .history = 0});
    const auto paint = [=](const FrameState& frame, std::span<float> cells) {
        Canvas canvas(cells, layout.cells(), 1 << layout.shift);
        for (const RegionOfInterest& region : regions_of(frame.notes))
            if (const auto inside = clipped(region, layout.width, layout.height)) canvas.draw(*inside);
    };
    const Planes inks = graph.add(HostPlanes{.grids = {layout.cells()}, .fill = paint});
    Planes planes = picture.all_planes();
    for (size_t index = 0; index < planes.size(); ++index) {
        Stage stage = layout.stage("apply_ink", planes[index], inks);
        stage.coefficients = Coefficients::fixed(inks_in(picture, index));
        planes[index] = graph.add(std::move(stage))[0];
    }
    picture.set_all_planes(std::move(planes));
    return picture;
}

/// Gives each cell that is to be hidden the side of its block, in cells.
void mark_blocks(const FrameState& frame, const Layout& layout, Tracker& tracker, int ahead, Canvas canvas) {
    const Settings& settings = frame.settings;
    std::vector<Tracker::Cover> covers = tracker.covers(
        frame.index, {settings.integer("hold"), ahead, settings.number("margin"), settings.number("drift")});
    if (frame.notes.contains(stale_note))
        covers.push_back({{"", 0, 0, 1.0 * layout.width, 1.0 * layout.height},
                          1.0 * std::min(layout.width, layout.height)});
    for (const auto& [area, size] : covers) {
        const double cells =
            std::min<double>(size, max_frame_size) / settings.number("blocks") / (1 << layout.shift);
        if (const auto inside = clipped(area, layout.width, layout.height))
            canvas.raise(*inside, static_cast<float>(
                                      std::bit_ceil(static_cast<unsigned>(std::max(std::ceil(cells), 1.0)))));
    }
}

/// Why a frame's regions may be left in view against the user's wish, if there is a reason.
std::string doubt_about(const FrameState& frame) {
    const std::vector<RegionOfInterest> regions = regions_of(frame.metadata);
    if (regions.empty() && !frame.metadata.contains(analysis_age_key))
        return "a frame came with no analysis and no regions, so nothing is hidden; put analyze before it";
    const std::vector<std::string> wanted = labels_wanted(frame.settings);
    for (const RegionOfInterest& region : regions) {
        const std::string label = lowercase(region.label);
        if (std::ranges::count(wanted, label) == 0 && std::ranges::count(wanted, label + 's') > 0)
            return formatted("regions labelled '{0}' are not hidden, since labels has '{0}s'", label);
    }
    return {};
}

Picture pixelate(Graph& graph, Picture picture, int ahead) {
    const Layout layout(picture, 2);
    const auto tracker = std::make_shared<Tracker>();
    const auto warned = std::make_shared<bool>();
    const auto follow = [=](const FrameState& frame, std::span<const int64_t>) {
        if (const std::string doubt = *warned ? "" : doubt_about(frame); !doubt.empty()) {
            log(LogLevel::Warning, "overlay: " + doubt);
            *warned = true;
        }
        if (frame.index == 0) *tracker = {};
        tracker->add(frame.index, layout.regions(frame));
        const auto age = frame.metadata.find(analysis_age_key);
        if (age != frame.metadata.end() && !age->second.empty() &&
            age->second[0] > frame.settings.number("max-age"))
            frame.notes[stale_note] = {1};
    };
    graph.add(HostStep{.label = "follow regions", .frame_offset = 0, .run = follow});
    graph.add(HostStep{.label = "look ahead", .frame_offset = ahead, .run = [](const auto&, auto) {}});
    const auto paint = [=](const FrameState& frame, std::span<float> cells) {
        mark_blocks(frame, layout, *tracker, ahead, {cells, layout.cells(), 1 << layout.shift});
    };
    const Plane sides = graph.add(HostPlanes{.grids = {layout.cells()}, .fill = paint})[0];

    Planes planes = picture.all_planes();
    const Planes means = shrink(graph, planes, 1 << layout.shift);
    for (size_t index = 0; index < planes.size(); ++index) {
        const Plane blocks =
            graph.add({.source = CLSource::builtin("analysis/overlay.cl"),
                       .function = "pixelated_mean",
                       .inputs = {Operand::point({sides}), Operand::anywhere(means[index])}})[0];
        planes[index] = graph.add(layout.stage("apply_blocks", planes[index], {sides, blocks}))[0];
    }
    picture.set_all_planes(std::move(planes));
    return picture;
}

class Overlay : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        if (const std::string& mover = graph.shared<RegionTrail>().lost_in; !mover.empty())
            fail(ErrorCode::InvalidArgument,
                 "regions cannot be followed through {0}; put overlay before {0}, or analyze after it",
                 mover);
        if (settings.text("style") == "box") return draw(graph, std::move(picture));
        // A thing may be half in the picture, and so missed, at the analysis before the one that finds it.
        const int usual = std::min(graph.shared<AnalysisInterval>().frames + 1, greatest_look_ahead);
        return pixelate(graph, std::move(picture),
                        settings.is_set("lookahead") ? settings.integer("lookahead") : usual);
    }
};

Parameter live_number(std::string name, Parameter::Type type, std::string help, double initial, double least,
                      double most) {
    return {.name = std::move(name),
            .type = type,
            .help = "For pixelate: " + std::move(help),
            .initial = initial,
            .minimum = least,
            .maximum = most,
            .live = true};
}

}  // namespace

HandlerInfo overlay_handler() {
    using enum Parameter::Type;
    return {
        .name = "overlay",
        .summary = "Draws or pixelates the frame's regions, as from analyze",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "style",
              .type = Choice,
              .help = "box outlines and names each region; pixelate hides it",
              .initial = "box",
              .choices = {"box", "pixelate"}},
             {.name = "labels",
              .type = Text,
              .help = "The kinds of region, with commas between; empty for all",
              .initial = "",
              .live = true},
             live_number("blocks", Integer, "the most blocks across a region's shorter side", 6, 1, 64),
             live_number("margin", Number, "what is added on each side, in sizes of the region", 0.2, 0, 4),
             live_number("drift", Number, "what the margin grows by for each frame from a sighting", 0.1, 0,
                         4),
             live_number("hold", Integer, "frames that a region stays hidden once it is lost", 8, 0, 1000),
             live_number("max-age", Integer,
                         "the whole picture is hidden when its analysis is more frames old", 30, 0, 100000),
             {.name = "lookahead",
              .type = Integer,
              .help = "For pixelate: frames that a region is hidden before it is found; else one more than "
                      "analyze's interval",
              .maximum = greatest_look_ahead}},
        .create = create_handler<Overlay>,
    };
}

}  // namespace clumen

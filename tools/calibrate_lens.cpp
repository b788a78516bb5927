#include <algorithm>
#include <map>
#include <set>

#include <clumen/base/log.h>

#include "modules/calibration/lens_fit.h"
#include "modules/io/path.h"
#include "tools/boards.h"
#include "tools/print.h"
#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {
namespace {

using namespace calibration;
using namespace lens;

struct LensOptions : RigOptions {
    std::vector<std::string> inputs;
    std::optional<BoardSize> board;
    std::optional<Lens::Model> model;
    std::string name = "camera";
};

/// The search counts the corners itself where it finds no board of the size that was given.
void warn_of_other_sizes(const std::vector<Board>& boards, BoardSize given) {
    std::map<std::pair<int, int>, int> pictures;
    for (const Board& board : boards) {
        const BoardSize size = board.size();
        if (std::minmax(size.columns, size.rows) != std::minmax(given.columns, given.rows))
            ++pictures[{size.columns, size.rows}];
    }
    for (const auto& [size, count] : pictures)
        log(LogLevel::Warning,
            formatted("--board is {}x{}, but {}x{} inner corners were found in {}, and those are used",
                      given.columns, given.rows, size.first, size.second, counted(count, "picture")));
}

LensFit best_fit(const BoardSearch& search, std::optional<Lens::Model> model) {
    std::vector<std::vector<Mark>> pictures(search.boards.size());
    std::ranges::transform(search.boards, pictures.begin(), &Board::marks);
    auto fit = fit_lens(model.value_or(Lens::Model::Pinhole), search.width, search.height, pictures);
    // Either model suits a narrow lens, and then the more common one is taken.
    const auto other =
        model ? std::nullopt : fit_lens(Lens::Model::Fisheye, search.width, search.height, pictures);
    if (other && (!fit || other->error() < 0.97 * fit->error() || other->lens.focal.x < 0.4 * search.width))
        fit = other;
    if (!fit)
        fail(ErrorCode::BadData, "no lens explains the corners that were found; look at them with --preview");
    return *fit;
}

/// Leaves out the boards that fit far worse than the rest, as when blurred. Returns whether there were any.
bool drop_strays(BoardSearch& search, const LensFit& fit, RigOutputs& outputs) {
    std::vector<double> errors(fit.sightings.size());
    std::ranges::transform(fit.sightings, errors.begin(),
                           [&](const Sighting& one) { return one.error(fit.lens); });
    std::vector<double> sorted = errors;
    std::ranges::sort(sorted);
    const double limit = std::max(3 * sorted[sorted.size() / 2], 1.0);
    for (size_t i = errors.size(); i-- > 0;) {
        if (errors[i] <= limit) continue;
        log(LogLevel::Warning,
            formatted("left out {}, whose corners are {:.1f} px off", search.boards[i].name, errors[i]));
        outputs.ring_marks(search.boards[i].tile, fit.sightings[i], fit.lens, false);
        search.boards.erase(search.boards.begin() + i);
    }
    return sorted.back() > limit;
}

/// The share of the picture's 8x8 cells that have a corner in them.
double coverage(const LensFit& fit) {
    std::set<std::pair<int, int>> cells;
    for (const Sighting& sighting : fit.sightings)
        for (const Mark& mark : sighting.marks)
            cells.emplace(8 * mark.pixel.x / fit.lens.width, 8 * mark.pixel.y / fit.lens.height);
    return cells.size() / 64.0;
}

void judge(const LensFit& fit) {
    constexpr std::string_view remedy = "add pictures with the board near and tilted each way";
    if (!(fit.focal_doubt < 0.1))
        fail(ErrorCode::BadData, "these pictures leave the focal length open; {}", remedy);
    if (fit.focal_doubt > 0.02)
        log(LogLevel::Warning,
            formatted("the focal length may be {:.0f}% out; {}", 100 * fit.focal_doubt, remedy));
    if (coverage(fit) < 0.4)
        log(LogLevel::Warning, formatted("the boards cover {:.0f}% of the picture; add some near its edges, "
                                         "where the lens is now a guess",
                                         100 * coverage(fit)));
    if (fit.error() > 1e-3 * std::max(fit.lens.width, 1000))
        log(LogLevel::Warning,
            "the fit is poor; the board must be flat and sharp, and zoom, focus and stabilisation fixed");
}

std::string report(const BoardSearch& search, const LensFit& fit) {
    std::vector<std::vector<std::string>> rows{{"Picture", "Corners", "Error"}};
    double widest = 0;
    for (size_t i = 0; i < fit.sightings.size(); ++i) {
        const Sighting& sighting = fit.sightings[i];
        const BoardSize size = search.boards[i].size();
        rows.push_back({search.boards[i].name, formatted("{}x{}", size.columns, size.rows),
                        formatted("{:.2f} px", sighting.error(fit.lens))});
        for (const Mark& mark : sighting.marks)
            widest = std::max(widest, degrees(off_axis(sighting.ray_to(mark.point))));
    }
    const Lens& lens = fit.lens;
    return table(rows) + '\n' +
           table({{"Lens", formatted("{}, {}x{}", lens.model == Lens::Model::Fisheye ? "fisheye" : "pinhole",
                                     lens.width, lens.height)},
                  {"Focal length", formatted("{:.1f}, {:.1f} px, give or take {:.1f}%", lens.focal.x,
                                             lens.focal.y, 100 * fit.focal_doubt)},
                  {"Centre", formatted("{:.1f}, {:.1f}", lens.center.x, lens.center.y)},
                  {"Covered", formatted("{:.0f}% of the picture, to {:.0f} degrees off the axis",
                                        100 * coverage(fit), widest)},
                  {"Reprojection error", formatted("{:.2f} px RMS", fit.error())}});
}

void calibrate_lens(const LensOptions& options) {
    std::vector<std::string> files = options.inputs;
    for (const std::string& path : options.inputs)
        if (const auto numbered = io::NumberedName::parse(path))
            std::ranges::copy(numbered->existing(), std::back_inserter(files));
    RigOutputs outputs(options, files);
    BoardSearch search(options.device, options.board, outputs.sheet);
    for (const std::string& path : options.inputs) {
        io::Clip clip(path, options.input, options.selection);
        if (clip.info().endless && !options.selection.frames)
            fail(ErrorCode::InvalidArgument, "{} has no end; give --frames, such as 900 for half a minute",
                 path);
        search.read(clip, path);
    }
    if (search.boards.empty()) {
        outputs.write_preview();
        fail(ErrorCode::BadData,
             "found no checkerboard; all of it must be in view, with a light border, and --board "
             "COLUMNSxROWS may help");
    }
    if (options.board) warn_of_other_sizes(search.boards, *options.board);

    LensFit fit = best_fit(search, options.model);
    if (drop_strays(search, fit, outputs)) fit = best_fit(search, options.model);
    for (size_t i = 0; i < fit.sightings.size(); ++i)
        outputs.ring_marks(search.boards[i].tile, fit.sightings[i], fit.lens);
    outputs.write_preview();
    judge(fit);
    outputs.finish({{{.name = options.name, .lens = fit.lens}}},
                   formatted("From clumen calibrate lens, on {}, to {:.2f} px RMS",
                             counted(fit.sightings.size(), "picture"), fit.error()),
                   report(search, fit));
}

BoardSize parse_board(Text text) {
    const std::vector<std::string> sides = split(lowercase(text), 'x');
    if (sides.size() != 2)
        fail(ErrorCode::InvalidArgument, "'{}' is not a count of inner corners, such as 9x6", text);
    const auto side = [](Text number) { return static_cast<int>(parse_numbers(number, {1}, 3, 100)[0]); };
    return {side(sides[0]), side(sides[1])};
}

std::optional<Lens::Model> parse_model(Text text) {
    if (text == "auto") return std::nullopt;
    if (text != "pinhole" && text != "fisheye")
        fail(ErrorCode::InvalidArgument, "unknown model '{}'; {}", text,
             suggest(text, {"auto", "pinhole", "fisheye"}));
    return text == "pinhole" ? Lens::Model::Pinhole : Lens::Model::Fisheye;
}

}  // namespace

void add_calibrate_lens_command(const Command& calibrate) {
    const auto options = std::make_shared<LensOptions>();
    const Command command = calibrate.subcommand("lens", "Make a rig file from pictures of a checkerboard");
    const Group input = command.group("Input");
    input.option(
        "-i,--input", "IN...", "Pictures, numbered files (in%04d.png), videos or a camera",
        [=](Text v) { options->inputs.push_back(v); }, Given::AsList);
    input.option("--frames", "N", "Stop after this many",
                 [=](Text v) { options->selection.frames = parse_count(v, 1); });
    input.option("--board", "COLUMNSxROWS", "Its inner corners; else they are counted",
                 [=](Text v) { options->board = parse_board(v); });
    input.option("--model", "M", "pinhole, fisheye, or auto for whichever fits (auto)",
                 [=](Text v) { options->model = parse_model(v); });
    add_rig_flags(command, *options);
    command.group("Output").option("--name", "NAME", "Of the camera, in the file (camera)",
                                   [=](Text v) { options->name = v; });
    command.on_run([=] { calibrate_lens(*options); });
}

}  // namespace clumen::cli

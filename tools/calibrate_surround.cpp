#include <algorithm>
#include <filesystem>

#include <clumen/base/log.h>

#include "modules/calibration/ground_corners.h"
#include "modules/lens/rig_file.h"
#include "tools/calibrate_rig.h"
#include "tools/print.h"
#include "tools/subcommands.h"
#include "tools/values.h"

namespace clumen::cli {
namespace {

using namespace calibration;
using namespace lens;

/// One camera's picture, and the flags that follow it.
struct Shot {
    std::string path;
    std::string name;
    std::string lens;
    std::vector<Mark> marks;
};

struct SurroundOptions : RigOptions {
    std::vector<Shot> shots;
    std::optional<double> square;
};

void check_usage(const SurroundOptions& options) {
    for (const Shot& shot : options.shots) {
        if (shot.lens.empty())
            fail(ErrorCode::InvalidArgument, "camera '{}' needs --lens, its calibration, after its -i",
                 shot.name);
        if (shot.marks.size() < 4)
            fail(ErrorCode::InvalidArgument,
                 "camera '{}' needs --mark at least 4 times after its -i, but has {}", shot.name,
                 shot.marks.size());
        if (std::ranges::count(options.shots, shot.name, &Shot::name) > 1)
            fail(ErrorCode::InvalidArgument, "two cameras are both '{}'; give each its own --name",
                 shot.name);
    }
}

Camera camera_of(const Shot& shot, const GrayPicture& picture) {
    const Rig rig = load_rig(shot.lens);
    Camera camera = rig.cameras.size() == 1 ? rig.cameras[0] : rig.camera(shot.name);
    camera.name = shot.name;
    return camera.fitted(picture.width, picture.height);
}

Sighting rough_pose(const Camera& camera, std::vector<Mark> marks) {
    for (Mark& mark : marks) {
        const Vec2 given = std::exchange(mark.pixel, mark.pixel - camera.origin());
        if (const auto ray = camera.lens.unproject(mark.pixel); !ray || !camera.lens.sees(*ray))
            fail(ErrorCode::InvalidArgument,
                 "camera '{}': the mark at pixel {},{} is outside what its lens sees", camera.name, given.x,
                 given.y);
    }
    const auto sighting = find_pose(camera.lens, marks);
    if (!sighting)
        fail(ErrorCode::InvalidArgument, "camera '{}' needs 4 marks of which no 3 are in a line",
             camera.name);
    if (sighting->error(camera.lens) > 0.02 * camera.lens.width)
        fail(ErrorCode::InvalidArgument,
             "camera '{}': its marks are {:.0f} px from any pose; check each one's pixel and place, and the "
             "lens",
             camera.name, sighting->error(camera.lens));
    if (sighting->position.y >= 0)
        fail(ErrorCode::InvalidArgument,
             "camera '{}': its marks put it under the ground, so they are mirrored; x is to the vehicle's "
             "right and z forward",
             camera.name);
    return *sighting;
}

/// Marks in any unit fit equally well, so only the size of the result gives a wrong one away.
void warn_of_wrong_unit(const Camera& camera, Vec3 position) {
    // In metres, and more than the largest vehicles need.
    constexpr double highest = 10;
    constexpr double farthest = 30;
    const double distance = std::hypot(position.x, position.z);
    if (-position.y > highest || distance > farthest)
        log(LogLevel::Warning,
            formatted("camera '{}': its marks put it {:.1f} m above the ground and {:.1f} m from the origin; "
                      "check that their X and Z are in metres",
                      camera.name, -position.y, distance));
}

/// The camera's part of a frame that it may share.
GrayPicture own_part(const GrayPicture& frame, const Camera& camera) {
    GrayPicture part{camera.lens.width, camera.lens.height};
    for (int y = 0; y < part.height; ++y)
        for (int x = 0; x < part.width; ++x)
            part.codes.push_back(std::lround(frame.at(camera.origin() + Vec2{1.0 * x, 1.0 * y})));
    return part;
}

LensFit fit_camera(const Camera& camera, const Shot& shot, const GrayPicture& picture,
                   std::optional<double> square) {
    const Sighting rough = rough_pose(camera, shot.marks);
    warn_of_wrong_unit(camera, rough.position);
    if (!square) return {camera.lens, {rough}};
    if (auto fit = fit_to_chequers(picture, camera.lens, rough, *square)) return std::move(*fit);
    log(LogLevel::Warning,
        formatted("camera '{}': found too few corners of {} m squares, so its pose rests on its marks",
                  camera.name, *square));
    return {camera.lens, {rough}};
}

void calibrate_surround(const SurroundOptions& options) {
    check_usage(options);
    std::vector<io::Clip> clips;
    std::vector<std::string> files;
    for (const Shot& shot : options.shots) {
        std::ranges::copy(clips.emplace_back(shot.path, options.input, options.selection).info().files,
                          std::back_inserter(files));
        files.push_back(shot.lens);
    }
    RigOutputs outputs(options, files);
    GrayConverter to_gray(options.device);

    Rig rig;
    std::vector<std::vector<std::string>> rows{
        {"Camera", "Points", "Error", "x, y, z in metres", "Yaw, pitch, roll"}};
    for (const Shot& shot : options.shots) {
        const int input = static_cast<int>(rig.cameras.size());
        const GrayPicture frame = to_gray(clips[input].read().value());
        Camera& camera = rig.cameras.emplace_back(camera_of(shot, frame));
        const GrayPicture picture = own_part(frame, camera);
        const LensFit fit = fit_camera(camera, shot, picture, options.square);
        const Sighting& sighting = fit.sightings[0];
        camera.input = input;
        camera.lens = fit.lens;
        camera.rotation = sighting.rotation;
        camera.position = sighting.position;

        const Angles angles = camera.rotation.angles();
        rows.push_back(
            {camera.name, std::to_string(sighting.marks.size()), formatted("{:.2f} px RMS", fit.error()),
             formatted("{:.2f}, {:.2f}, {:.2f}", camera.position.x, camera.position.y, camera.position.z),
             formatted("{:.1f}, {:.1f}, {:.1f}", angles.yaw, angles.pitch, angles.roll)});
        outputs.ring_marks(outputs.sheet.add(picture), sighting, fit.lens);
    }
    outputs.finish(rig, "From clumen calibrate surround", table(rows));
}

/// These are taken as they come, since each belongs to the picture before it.
void add_shot_flags(const Group& group, std::vector<Shot>& shots) {
    const auto latest = [&shots]() -> Shot& {
        if (shots.empty()) fail(ErrorCode::InvalidArgument, "put it after the -i of its camera");
        return shots.back();
    };
    group.option(
        "-i,--input", "IN", "A camera's picture of the ground, in the order that surround will get them",
        [&](Text v) {
            shots.push_back({v, std::filesystem::path(v).stem()});
        },
        Given::InOrder);
    group.option(
        "--name", "NAME", "Of the camera; else its picture's", [=](Text v) { latest().name = v; },
        Given::InOrder);
    group.option(
        "--lens", "FILE", "Its calibration: a rig file, or OpenCV's, ROS's or OCamCalib's",
        [=](Text v) { latest().lens = v; }, Given::InOrder);
    group.option(
        "--mark", "U,V,X,Z", "A pixel, and that point's metres right and forward on the ground; 4 or more",
        [=](Text v) {
            const auto n = parse_numbers(v, {4}, -max_frame_size, max_frame_size);
            latest().marks.push_back({{n[2], 0, n[3]}, {n[0], n[1]}});
        },
        Given::InOrder);
}

}  // namespace

void add_calibrate_surround_command(const Command& calibrate) {
    const auto options = std::make_shared<SurroundOptions>();
    const Command command =
        calibrate.subcommand("surround", "Make a vehicle's rig file from marks on the ground");
    add_shot_flags(command.group("Cameras, each followed by its own flags"), options->shots);
    command.group("For all inputs")
        .option("--square", "METRES",
                "The marks are corners of chequers this wide; find the rest, and fit to those",
                [=](Text v) { options->square = parse_numbers(v, {1}, 0.001, 10)[0]; });
    add_rig_flags(command, *options);
    command.on_run([=] { calibrate_surround(*options); });
}

}  // namespace clumen::cli

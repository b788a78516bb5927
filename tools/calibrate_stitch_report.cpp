#include "tools/calibrate_stitch.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

using namespace stitching;

constexpr int preview_width = 2048;
constexpr int preview_height = preview_width / 2;

using Color = std::array<uint8_t, 3>;

/// A row of the table of errors.
std::vector<std::string> errors_of(std::string name, const Rig& before, const Rig& after,
                                   std::span<const Match> matches) {
    std::vector<double> all;
    std::array<double, 2> squares{};
    int fitting = 0;
    for (const Match& match : matches) {
        const double error = all.emplace_back(reprojection_error(after, match));
        if (!fits(after, match)) continue;
        squares = {squares[0] + std::pow(reprojection_error(before, match), 2), squares[1] + error * error};
        ++fitting;
    }
    if (fitting == 0) return {std::move(name), format("0 of {}", all.size()), "-", "-", "-"};
    std::ranges::sort(all);
    return {std::move(name), format("{} of {}", fitting, all.size()),
            format("{:.2f}", std::sqrt(squares[0] / fitting)),
            format("{:.2f}", std::sqrt(squares[1] / fitting)), format("{:.2f}", all[all.size() / 2])};
}

Color mean_color(const Rig& rig, const std::vector<Frame>& frames, Vec3 direction) {
    std::array<int, 3> sum{};
    int count = 0;
    for (const Camera& camera : rig.cameras) {
        if (!camera.lens.sees(camera.rotation.inverse() * direction)) continue;
        const Frame& frame = frames[camera.input];
        const Vec2 place = camera.project(direction);
        const auto nearest = [](double at, int size) {
            return std::clamp(static_cast<int>(std::lround(at)), 0, size - 1);
        };
        const uint8_t* rgb = frame.row(0, nearest(place.y, frame.format().height)) +
                             3 * nearest(place.x, frame.format().width);
        for (int c = 0; c < 3; ++c) sum[c] += rgb[c];
        ++count;
    }
    Color color{};
    for (int c = 0; c < 3 && count > 0; ++c) color[c] = static_cast<uint8_t>(sum[c] / count);
    return color;
}

void draw_dot(const Frame& panorama, Vec3 direction, int radius, const Color& color) {
    const double turns = std::atan2(direction.x, direction.z) / (360 * degree) + 1.5;
    const double down = std::atan2(direction.y, std::hypot(direction.x, direction.z)) / (180 * degree) + 0.5;
    const int x = static_cast<int>(turns * preview_width);
    const int y = static_cast<int>(down * preview_height);
    for (int row = std::max(y - radius, 0); row <= std::min(y + radius, preview_height - 1); ++row)
        for (int column = x - radius; column <= x + radius; ++column)
            std::ranges::copy(color, panorama.row(0, row) + 3 * (column % preview_width));
}

}  // namespace

std::string stitch_report(const Rig& before, const Rig& after, std::span<const Seam> seams,
                          std::span<const Match> matches) {
    std::vector<std::vector<std::string>> errors{
        {"seam", "matches that fit", "RMS before", "RMS after", "median of all"}};
    for (const Seam& seam : seams) {
        std::vector<Match> own;
        std::ranges::copy_if(matches, std::back_inserter(own),
                             [&](const Match& match) { return match.cameras == seam.cameras; });
        errors.push_back(errors_of(
            format("{} - {}", after.cameras[seam.cameras[0]].name, after.cameras[seam.cameras[1]].name),
            before, after, own));
    }
    if (seams.size() > 1) errors.push_back(errors_of("all", before, after, matches));

    std::vector<std::vector<std::string>> cameras{
        {"camera", "yaw", "pitch", "roll", "center", "focal", "fov"}};
    for (const Camera& camera : after.cameras) {
        const auto [yaw, pitch, roll] = camera.rotation.angles();
        const lens::Lens& lens = camera.lens;
        // Adding zero spells a negative one as 0.
        cameras.push_back({camera.name, format("{:.2f}", yaw + 0), format("{:.2f}", pitch + 0),
                           format("{:.2f}", roll + 0), format("{:.1f}, {:.1f}", lens.center.x, lens.center.y),
                           format("{:.1f}", lens.pixels_per_radian().x),
                           lens.model == lens::Lens::Model::Pinhole ? "-" : format("{:.1f}", lens.fov)});
    }
    return format("Reprojection error, in pixels:\n{}\n{}", table(errors), table(cameras));
}

Frame draw_stitch(const Rig& rig, const std::vector<Frame>& frames, std::span<const Seam> seams,
                  std::span<const Match> matches) {
    Frame panorama = Frame::allocate(FrameFormat{"rgb", preview_width, preview_height}.with_defaults());
    for (int y = 0; y < preview_height; ++y) {
        const double down = ((y + 0.5) / preview_height - 0.5) * 180 * degree;
        for (int x = 0; x < preview_width; ++x) {
            const double round = ((x + 0.5) / preview_width - 0.5) * 360 * degree;
            const Vec3 direction{std::cos(down) * std::sin(round), std::sin(down),
                                 std::cos(down) * std::cos(round)};
            std::ranges::copy(mean_color(rig, frames, direction), panorama.row(0, y) + 3 * x);
        }
    }
    for (const Seam& seam : seams)
        for (int column = 0; column < seam.knots * knot_columns; column += 2)
            draw_dot(panorama, seam.direction(column, middle_row), 0, {255, 255, 0});
    for (const Match& match : matches) {
        const auto from = rig.cameras[match.cameras[0]].unproject(match.pixels[0]);
        const auto to = rig.cameras[match.cameras[1]].unproject(match.pixels[1]);
        if (!from || !to) continue;
        const bool good = fits(rig, match);
        const Color color = good ? Color{0, 255, 0} : Color{255, 0, 0};
        draw_dot(panorama, *from, 2, color);
        for (int step = 0; step <= 32 && !good; ++step)
            draw_dot(panorama, *from + (*to - *from) * (step / 32.0), 0, color);
    }
    return panorama;
}

}  // namespace clumen::cli

#include "tools/calibrate_stitch.h"
#include "tools/print.h"

namespace clumen::cli {
namespace {

using namespace stitching;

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
    if (fitting == 0) return {std::move(name), formatted("0 of {}", all.size()), "-", "-", "-"};
    std::ranges::sort(all);
    return {std::move(name), formatted("{} of {}", fitting, all.size()),
            formatted("{:.2f}", std::sqrt(squares[0] / fitting)),
            formatted("{:.2f}", std::sqrt(squares[1] / fitting)), formatted("{:.2f}", all[all.size() / 2])};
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
            formatted("{} - {}", after.cameras[seam.cameras[0]].name, after.cameras[seam.cameras[1]].name),
            before, after, own));
    }
    if (seams.size() > 1) errors.push_back(errors_of("all", before, after, matches));

    std::vector<std::vector<std::string>> cameras{
        {"camera", "yaw", "pitch", "roll", "center", "focal", "fov"}};
    for (const Camera& camera : after.cameras) {
        const auto [yaw, pitch, roll] = camera.rotation.angles();
        const lens::Lens& lens = camera.lens;
        // Adding zero takes the sign off a negative zero.
        cameras.push_back({camera.name, formatted("{:.2f}", yaw + 0), formatted("{:.2f}", pitch + 0),
                           formatted("{:.2f}", roll + 0),
                           formatted("{:.1f}, {:.1f}", lens.center.x, lens.center.y),
                           formatted("{:.1f}", lens.pixels_per_radian().x),
                           lens.model == lens::Lens::Model::Pinhole ? "-" : formatted("{:.1f}", lens.fov)});
    }
    return formatted("Reprojection error, in pixels:\n{}\n{}", table(errors), table(cameras));
}

}  // namespace clumen::cli

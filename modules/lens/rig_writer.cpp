#include <nlohmann/json.hpp>

#include "modules/lens/dialects.h"
#include "modules/lens/rig_file.h"

namespace clumen::lens {
namespace {

using Lines = std::vector<std::string>;

std::string json_text(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// To a millionth, so that what is zero but for rounding reads as zero.
double rounded(double value) {
    return std::round(value * 1e6) / 1e6 + 0.0;
}

std::string list(std::string_view key, const std::vector<double>& values) {
    Lines parts;
    for (const double value : values) parts.push_back(formatted("{:.10g}", value));
    return formatted(R"("{}": [{}])", key, join(parts, ", "));
}

std::string block(std::string_view brackets, const Lines& lines, int depth) {
    const std::string indent(2 * depth, ' ');
    return formatted("{}\n{}  {}\n{}{}", brackets[0], indent, join(lines, ",\n  " + indent), indent,
                     brackets[1]);
}

std::string write_lens(const Lens& lens) {
    Lines lines{formatted(R"("model": "{}")", model_names[static_cast<int>(lens.model)]),
                list("focal", {lens.focal.x, lens.focal.y}), list("center", {lens.center.x, lens.center.y})};
    if (lens.skew != Vec2{}) lines.push_back(list("skew", {lens.skew.x, lens.skew.y}));
    std::vector<double> terms(lens.distortion.begin(), lens.distortion.end());
    while (!terms.empty() && terms.back() == 0) terms.pop_back();
    if (!terms.empty()) lines.push_back(list("distortion", terms));
    if (lens.fov < lens.widest_fov()) lines.push_back(formatted(R"("fov": {:.10g})", lens.fov));
    return block("{}", lines, 3);
}

std::string write_camera(const Camera& camera, bool with_input) {
    const Lens& lens = camera.lens;
    Lines lines{R"("name": )" + json_text(camera.name)};
    if (with_input) lines.push_back(formatted(R"("input": {})", camera.input));
    const auto frame = camera.shared.value_or(Camera::SharedFrame{lens.width, lens.height});
    lines.push_back(formatted(R"("size": [{}, {}])", frame.width, frame.height));
    if (camera.shared)
        lines.push_back(
            formatted(R"("region": [{}, {}, {}, {}])", frame.left, frame.top, lens.width, lens.height));
    lines.push_back(R"("lens": )" + write_lens(lens));
    if (const Angles angles = camera.rotation.angles(); camera.rotation.matrix.m != Matrix3{}.m)
        lines.push_back(formatted(R"("rotation": {{"yaw": {}, "pitch": {}, "roll": {}}})",
                                  rounded(angles.yaw), rounded(angles.pitch), rounded(angles.roll)));
    if (const Vec3 at = camera.position; at != Vec3{})
        lines.push_back(list("position", {rounded(at.x), rounded(at.y), rounded(at.z)}));
    if (camera.vignetting != std::array<double, 3>{})
        lines.push_back(list("vignetting", {camera.vignetting.begin(), camera.vignetting.end()}));
    return block("{}", lines, 2);
}

}  // namespace

std::string write_rig(const Rig& rig, const std::string& comment) {
    Lines cameras;
    for (const Camera& camera : rig.cameras)
        cameras.push_back(write_camera(camera, camera.shared || camera.input != std::ssize(cameras)));
    Lines lines{formatted(R"("format": "{}")", rig_format), formatted(R"("version": {})", rig_version)};
    if (!comment.empty()) lines.push_back(R"("comment": )" + json_text(comment));
    lines.push_back(R"("cameras": )" + block("[]", cameras, 1));
    return block("{}", lines, 0) + '\n';
}

}  // namespace clumen::lens

#include <clumen/image/frame_format.h>

#include "modules/lens/dialects.h"

namespace clumen::lens {
namespace {

constexpr size_t max_cameras = 64;
constexpr Limits size_limits{min_frame_size, max_frame_size};
constexpr Limits pixel_limits{-1e6, 1e6};

Vec2 read_pair(const JsonField& field, Limits limits) {
    const auto [x, y] = field.array<2>(limits);
    return {x, y};
}

std::vector<int> read_integers(const JsonField& field, size_t count, Limits limits) {
    field.numbers(count, limits);
    std::vector<int> values;
    for (const JsonField& item : field.items()) values.push_back(item.integer(limits));
    return values;
}

void read_distortion(const JsonField& field, Lens& lens) {
    const size_t most = std::array<size_t, 3>{14, 4, lens.distortion.size()}[static_cast<int>(lens.model)];
    const std::vector<JsonField> terms = field.items();
    if (terms.size() > most)
        field.refuse(formatted("has {} numbers, but that model has only {}", terms.size(), most));
    for (size_t i = 0; i < terms.size(); ++i) lens.distortion[i] = terms[i].number({-1e12, 1e12});
}

Lens read_lens(const JsonField& field, int width, int height) {
    field.allow_only({"model", "focal", "center", "skew", "distortion", "fov"});
    const std::string model = field["model"].text();
    const double fov = field.number_or("fov", {1, 360}, 360);
    Lens lens = Lens::equidistant(width, height, fov, std::min(width, height));
    if (model == "equidistant") {
        if (field.has("distortion")) field["distortion"].refuse("needs the model fisheye");
        if (!field.has("focal") && !field.has("fov")) field.refuse("needs fov or focal");
    } else {
        const auto found = std::ranges::find(model_names, model);
        if (found == model_names.end())
            field["model"].refuse(formatted("is '{:.40}'; {}", model,
                                            suggest(model, {"pinhole", "fisheye", "equidistant", "ocam"})));
        lens.model = static_cast<Lens::Model>(found - model_names.begin());
    }
    if (field.has("focal") || model != "equidistant") lens.focal = read_pair(field["focal"], {1e-3, 1e7});
    if (field.has("center")) lens.center = read_pair(field["center"], pixel_limits);
    const double most_skew = std::min(lens.focal.x, lens.focal.y) / 2;
    if (field.has("skew")) lens.skew = read_pair(field["skew"], {-most_skew, most_skew});
    if (field.has("distortion") || model == "ocam") read_distortion(field["distortion"], lens);
    lens.fov = std::min(fov, lens.widest_fov());
    if (lens.fov < 1) field["distortion"].refuse("folds the picture over at its centre");
    return lens;
}

Rotation read_rotation(const JsonField& field) {
    field.allow_only({"yaw", "pitch", "roll"});
    const auto angle = [&](const std::string& key) { return field.number_or(key, {-360, 360}, 0); };
    return Rotation::from_angles({angle("yaw"), angle("pitch"), angle("roll")});
}

Camera read_camera(const JsonField& field, int index) {
    field.allow_only({"name", "input", "size", "region", "lens", "rotation", "position", "vignetting"});
    Camera camera{.name = field["name"].text(), .input = index};
    if (camera.name.empty()) field["name"].refuse("is empty");
    if (field.has("input")) camera.input = field["input"].integer({0, max_cameras - 1});
    std::vector<int> size = read_integers(field["size"], 2, size_limits);
    if (const auto region = field.find("region")) {
        const std::vector<int> box = read_integers(*region, 4, {0, max_frame_size});
        if (std::min(box[2], box[3]) < min_frame_size || box[0] + box[2] > size[0] ||
            box[1] + box[3] > size[1])
            region->refuse(
                formatted("must be the left, top, width and height of a part of {}x{}", size[0], size[1]));
        camera.shared = {size[0], size[1], box[0], box[1]};
        size = {box[2], box[3]};
    }
    camera.lens = read_lens(field["lens"], size[0], size[1]);
    if (field.has("rotation")) camera.rotation = read_rotation(field["rotation"]);
    if (field.has("position")) {
        const auto [x, y, z] = field["position"].array<3>({-1e4, 1e4});
        camera.position = {x, y, z};
    }
    if (field.has("vignetting")) camera.vignetting = field["vignetting"].array<3>({-100, 100});
    return camera;
}

}  // namespace

Rig read_own_rig(const JsonField& root) {
    if (root["format"].text() != rig_format) root["format"].refuse(formatted("must be \"{}\"", rig_format));
    if (const int version = root["version"].integer({1, 1e6}); version > rig_version)
        root.refuse(formatted("is of version {}, but this clumen reads up to {}; update clumen", version,
                              rig_version));
    root.allow_only({"format", "version", "comment", "cameras"});

    const std::vector<JsonField> entries = root["cameras"].items();
    if (entries.size() > max_cameras) root["cameras"].refuse(formatted("has over {} entries", max_cameras));
    Rig rig;
    for (const JsonField& entry : entries) {
        Camera camera = read_camera(entry, static_cast<int>(rig.cameras.size()));
        if (std::ranges::count(rig.cameras, camera.name, &Camera::name) > 0)
            entry["name"].refuse(formatted("is '{}' again", camera.name));
        rig.cameras.push_back(std::move(camera));
    }
    for (int input = 0; input < rig.input_count(); ++input)
        if (std::ranges::count(rig.cameras, input, &Camera::input) == 0)
            root.refuse(formatted("has no camera for input {}; inputs count from 0", input));
    return rig;
}

}  // namespace clumen::lens

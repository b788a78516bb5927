// OpenCV's FileStorage fixes no names, so these are those of its samples and tutorials, and ROS's.
#include <clumen/image/frame_format.h>

#include "modules/lens/dialects.h"

namespace clumen::lens {
namespace {

using Entry = Document::Entry;

const std::vector<double>& finite_numbers(const Entry& entry) {
    if (!std::ranges::all_of(entry.numbers(), [](double value) { return std::abs(value) < 1e12; }))
        entry.refuse("has a number that is not finite");
    return entry.values;
}

Matrix3 read_matrix(const Entry& entry) {
    if (finite_numbers(entry).size() != 9)
        entry.refuse(formatted("must have 9 numbers, but has {}", entry.values.size()));
    Matrix3 matrix;
    std::ranges::copy(entry.values, matrix.m.begin());
    return matrix;
}

void read_camera_matrix(const Document& document, Lens& lens) {
    const Entry* entry =
        document.find({"camera_matrix", "K", "intrinsic_matrix", "intrinsics", "intrinsic", "mtx"});
    if (!entry)
        fail(ErrorCode::BadData,
             "it has no camera_matrix or K, so it is neither OpenCV's nor ROS's; docs/rigs.md lists what "
             "is read");
    const auto m = read_matrix(*entry).m;
    if (m[0] <= 0 || m[4] <= 0) entry->refuse("has no focal lengths, as for a camera that is not calibrated");
    if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
        entry->refuse("must be fx, skew, cx, 0, fy, cy, 0, 0, 1; MATLAB's is the transpose of that");
    lens.focal = {m[0], m[4]};
    lens.center = {m[2], m[5]};
    lens.skew.x = m[1];
}

void read_size(const Document& document, Lens& lens) {
    const auto side = [](const Entry& entry) { return entry.integer(min_frame_size, max_frame_size); };
    const Entry* width = document.find({"image_width", "width"});
    const Entry* height = document.find({"image_height", "height"});
    if (width && height) {
        lens.width = side(*width);
        lens.height = side(*height);
    } else if (const Entry* both = document.find({"resolution", "image_size", "camera_resolution", "DIM"})) {
        if (both->numbers().size() != 2) both->refuse("must be a width and a height");
        lens.width = side({both->key, both->line, {both->values[0]}});
        lens.height = side({both->key, both->line, {both->values[1]}});
    }
}

Lens::Model read_model(const Document& document, size_t terms) {
    const std::map<std::string, bool> is_fisheye{{"plumb_bob", false},  {"rational_polynomial", false},
                                                 {"pinhole", false},    {"radtan", false},
                                                 {"equidistant", true}, {"fisheye", true}};
    // `calibrateCamera` gives at least five terms, and `fisheye::calibrate` four.
    bool fisheye = terms == 4;
    if (const Entry* named = document.find({"distortion_model"})) {
        const auto found = is_fisheye.find(lowercase(named->word));
        if (found == is_fisheye.end())
            named->refuse(
                formatted("is '{:.40}'; {}", named->word,
                          suggest(named->word, {"plumb_bob", "rational_polynomial", "equidistant"})));
        fisheye = found->second;
    } else if (const Entry* flag = document.find({"fisheye_model"})) {
        fisheye = flag->integer(0, 1) == 1;
    }
    return fisheye ? Lens::Model::Fisheye : Lens::Model::Pinhole;
}

void read_distortion(const Document& document, Lens& lens) {
    const Entry* entry = document.find({"distortion_coefficients", "dist_coeffs", "D", "distortion_coeffs",
                                        "dist_coeff", "distortion", "dist"});
    if (!entry) fail(ErrorCode::BadData, "it has no distortion_coefficients, dist_coeffs or D");
    std::vector<double> terms = finite_numbers(*entry);
    lens.model = read_model(document, terms.size());
    const bool fisheye = lens.model == Lens::Model::Fisheye;
    while (fisheye && terms.size() > 4 && terms.back() == 0) terms.pop_back();
    if (fisheye ? terms.size() != 4 : std::ranges::count(std::array{4, 5, 8, 12, 14}, std::ssize(terms)) == 0)
        entry->refuse(formatted("has {} numbers, but {}", terms.size(),
                                fisheye ? "a fisheye has 4" : "a pinhole has 4, 5, 8, 12 or 14"));
    std::ranges::copy(terms, lens.distortion.begin());
    lens.fov = lens.widest_fov();
    if (lens.fov < 1) entry->refuse("folds the picture over at its centre");
}

}  // namespace

Camera read_opencv_camera(const Document& document) {
    Camera camera;
    read_camera_matrix(document, camera.lens);
    read_size(document, camera.lens);
    read_distortion(document, camera.lens);
    // ROS's turns a stereo pair's cameras to the axes that they share.
    if (const Entry* entry = document.find({"rectification_matrix"})) {
        const Matrix3 turn = read_matrix(*entry);
        if (length(cross(turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0})) > 0.5)
            camera.rotation = Rotation::from_axes(turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0});
    }
    return camera;
}

}  // namespace clumen::lens

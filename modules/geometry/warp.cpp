#include <clumen/base/text.h>

#include "modules/common/warp_parameters.h"
#include "modules/lens/rotation.h"

namespace clumen {
namespace {

using lens::Vec3;

/// Six numbers are the first two rows.
Matrix3 matrix_of(const std::vector<double>& numbers) {
    Matrix3 matrix;
    std::ranges::copy(numbers, matrix.m.begin());
    return matrix;
}

double determinant(const Matrix3& matrix) {
    return dot(matrix * Vec3{1, 0, 0}, cross(matrix * Vec3{0, 1, 0}, matrix * Vec3{0, 0, 1}));
}

/// Takes the three axes and their sum to four points, given as x, y, x, y...
Matrix3 from_basis(const std::vector<double>& p) {
    const Matrix3 three{{p[0], p[2], p[4], p[1], p[3], p[5], 1, 1, 1}};
    const Vec3 weights = three.inverse() * Vec3{p[6], p[7], 1};
    return three * Matrix3{{weights.x, 0, 0, 0, weights.y, 0, 0, 0, weights.z}};
}

bool is_convex(const std::vector<double>& p) {
    int turns = 0;
    for (int i = 0; i < 8; i += 2) {
        const auto corner = [&](int step) { return Vec3{p[(i + step) % 8], p[(i + step) % 8 + 1], 0}; };
        const double area = cross(corner(2) - corner(0), corner(4) - corner(2)).z;
        turns += (area > 1e-6) - (area < -1e-6);
    }
    return std::abs(turns) == 4;
}

/// A homography and its negative are the same map, but only one side of its horizon is real. That is taken
/// to be the side that shows more of the input.
Matrix3 facing_forward(Matrix3 map, const Grid& input, const Grid& output) {
    constexpr int steps = 16;
    double votes = 0;
    double depths = 0;
    for (int row = 0; row <= steps; ++row)
        for (int column = 0; column <= steps; ++column) {
            const Vec3 at =
                map * Vec3{1.0 * column * output.width / steps, 1.0 * row * output.height / steps, 1};
            depths += at.z / ((steps + 1) * (steps + 1));
            if (std::abs(2 * at.x / at.z - input.width) < input.width &&
                std::abs(2 * at.y / at.z - input.height) < input.height)
                votes += std::copysign(1, at.z);
        }
    const double scale = std::copysign(std::max(std::abs(depths), 1e-30), votes != 0 ? votes : depths);
    for (double& term : map.m) term /= scale;
    return map;
}

Matrix3 output_to_input(const Settings& settings, const Grid& output) {
    if (settings.is_set("corners")) {
        const double right = output.width - 1;
        const double bottom = output.height - 1;
        return from_basis(settings.list("corners")) *
               from_basis({0, 0, right, 0, right, bottom, 0, bottom}).inverse();
    }
    const Matrix3 matrix = matrix_of(settings.list("matrix"));
    return settings.enabled("inverse") ? matrix : matrix.inverse();
}

std::string matrix_objection(const Value& value) {
    const bool is_regular = std::isnormal(determinant(matrix_of(std::get<std::vector<double>>(value))));
    return is_regular ? "" : "has no inverse, so it flattens the picture to a line";
}

std::string corners_objection(const Value& value) {
    return is_convex(std::get<std::vector<double>>(value))
               ? ""
               : "must go round a convex shape: top left, top right, bottom right, bottom left";
}

class Homography : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    void check() const override {
        if (const auto now = settings(); now->is_set("matrix") && now->is_set("corners"))
            fail(ErrorCode::InvalidArgument, "warp takes matrix or corners, but not both");
    }

    Picture expand(Graph& graph, Picture picture, const Settings& settings) override {
        const Grid input{picture.width, picture.height};
        const Grid output = chosen_size(settings, input.width, input.height);
        const auto derive = [input, output](const FrameState& frame) {
            return facing_forward(output_to_input(frame.settings, output), input, output).rows();
        };
        return graph.warp(std::move(picture),
                          {.width = output.width,
                           .height = output.height,
                           .filter = method_of(settings),
                           .map = Stage{.source = CLSource::builtin("geometry/homography.cl"),
                                        .function = "homography_map",
                                        .coefficients = {9, derive}},
                           .smooth = true});
    }
};

}  // namespace

HandlerInfo warp_handler() {
    using Type = Parameter::Type;
    return {
        .name = "warp",
        .summary = "Changes the picture's perspective, by a homography",
        .accepts = accepts_to_warp(),
        .parameters =
            {{.name = "matrix",
              .type = Type::List,
              .help = "From input to output pixels, by rows, as for OpenCV's warpAffine or warpPerspective",
              .initial = Matrix3{}.rows(),
              .minimum = -1e9,
              .maximum = 1e9,
              .lengths = {6, 9},
              .live = true,
              .objection = matrix_objection},
             {.name = "inverse",
              .type = Type::Switch,
              .help = "The matrix runs from output to input",
              .initial = 0.0,
              .live = true},
             {.name = "corners",
              .type = Type::List,
              .help = "In place of matrix: x,y in the input of the output's corner pixels, clockwise from "
                      "the top left",
              .minimum = -1e6,
              .maximum = 1e6,
              .lengths = {8},
              .live = true,
              .objection = corners_objection},
             size_parameter("width", "Output columns; else the input's"),
             size_parameter("height", "Output rows; else what keeps the shape"),
             method_parameter()},
        .create = create_handler<Homography>,
    };
}

}  // namespace clumen

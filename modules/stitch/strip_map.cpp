#include "modules/stitch/strip_map.h"

namespace clumen::stitching {
namespace {

/// Lenses are worked out at every so many samples, both ways. Between them, the error is under 0.01°.
constexpr int spacing = 4;
constexpr int node_rows = strip_rows / spacing + 1;

/// Pixel x and y, `inside`, `radius2` and gain.
using Node = std::array<float, 5>;

Node node_at(const Camera& camera, Vec3 direction, double rim, double gamma) {
    const double inside = inside_by(camera, direction);
    const double angle = std::min(lens::off_axis(camera.rotation.inverse() * direction), rim);
    // Far outside, a pinhole's places are not even finite.
    const Vec2 pixel = inside > -10 * degree ? camera.project(direction) : Vec2{};
    return {static_cast<float>(pixel.x), static_cast<float>(pixel.y), static_cast<float>(inside / strip_step),
            static_cast<float>(angle * angle / (rim * rim)),
            static_cast<float>(std::pow(std::max(camera.brightness(angle), 0.05), -gamma))};
}

/// Bilinear, at places in the frame that the plane was shrunk from.
Column sample_column(const SmallPlane& plane, const Column& xs, const Column& ys, const Column& gains) {
    Column values{};
    if (plane.width < 2 || plane.height < 2) return values;
    const float scale = 1 / static_cast<float>(plane.factor);
    const float last_x = static_cast<float>(plane.width) - 1.001F;
    const float last_y = static_cast<float>(plane.height) - 1.001F;
    // In two loops, so that the first is vectorised.
    Column across;
    Column down;
    std::array<int, strip_rows> starts;
    for (int row = 0; row < strip_rows; ++row) {
        const float x = std::min(+last_x, std::max(0.0F, (xs[row] + 0.5F) * scale - 0.5F));
        const float y = std::min(+last_y, std::max(0.0F, (ys[row] + 0.5F) * scale - 0.5F));
        starts[row] = static_cast<int>(y) * plane.width + static_cast<int>(x);
        across[row] = x - static_cast<float>(static_cast<int>(x));
        down[row] = y - static_cast<float>(static_cast<int>(y));
    }
    for (int row = 0; row < strip_rows; ++row) {
        if (gains[row] == 0) continue;
        const float* top = &plane.samples[starts[row]];
        const float* bottom = top + plane.width;
        const float upper = top[0] + across[row] * (top[1] - top[0]);
        const float lower = bottom[0] + across[row] * (bottom[1] - bottom[0]);
        const float value = (upper + down[row] * (lower - upper)) * gains[row];
        // Float input may hold anything, and one sample that is no number must not spoil every estimate.
        values[row] = std::abs(value) < 1e4F ? value : 0;
    }
    return values;
}

}  // namespace

StripMap::StripMap(const Rig& rig, const Seam& seam, double gamma) {
    const int columns = seam.knots * knot_columns;
    for (int index = 0; index < 2; ++index) {
        const Camera& camera = rig.cameras[seam.cameras[index]];
        const double rim = rim_angle(camera);
        std::vector<std::array<Node, node_rows>> nodes(columns / spacing + 1);
        for (int column = 0; column < std::ssize(nodes); ++column)
            for (int row = 0; row < node_rows; ++row)
                nodes[column][row] =
                    node_at(camera, seam.direction(column * spacing, row * spacing), rim, gamma);

        Side& side = strip[index];
        Places& places = places_[index];
        places.input = camera.input;
        side.luma = {std::vector<Column>(columns), seam.closed};
        side.chroma.fill({std::vector<Column>(seam.knots), seam.closed});
        const std::array bands{&places.x, &places.y, &side.inside, &side.radius2, &places.gain};
        for (size_t field = 0; field < bands.size(); ++field) {
            *bands[field] = side.luma;
            for (int column = 0; column < columns; ++column) {
                const auto share = [](int at) { return static_cast<float>(at % spacing) / spacing; };
                const auto at = [&](int row) {
                    const float left = nodes[column / spacing][row][field];
                    return left + share(column) * (nodes[column / spacing + 1][row][field] - left);
                };
                for (int row = 0; row < strip_rows; ++row)
                    bands[field]->columns[column][row] =
                        at(row / spacing) + share(row) * (at(row / spacing + 1) - at(row / spacing));
            }
        }
        for (int column = 0; column < columns; ++column)
            for (int row = 0; row < strip_rows; ++row)
                if (side.inside[column][row] < 0) places.gain.columns[column][row] = 0;
    }
}

void StripMap::sample(std::span<const SmallPicture> pictures) {
    for (int index = 0; index < 2; ++index) {
        const Places& places = places_[index];
        const SmallPicture& picture = pictures[places.input];
        Side& side = strip[index];
        for (int column = 0; column < side.luma.length(); ++column) {
            const auto from = [&](const SmallPlane& plane) {
                return sample_column(plane, places.x[column], places.y[column], places.gain[column]);
            };
            side.luma.columns[column] = from(picture[0]);
            if (column % knot_columns != knot_columns / 2) continue;
            for (int i = 0; i < 2; ++i) side.chroma[i].columns[column / knot_columns] = from(picture[1 + i]);
        }
    }
}

}  // namespace clumen::stitching

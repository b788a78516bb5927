#include "modules/stitch/layout_table.h"

#include <numeric>

namespace clumen::stitching {
namespace {

constexpr int header_size = 11;
constexpr int view_size = Camera::coefficient_count + 16;
constexpr int course_length = 182;
constexpr int seam_size = 14 + 4 * course_length;

/// With room at either end for the widest band, which on a closed seam holds the other end.
int columns_of(const Seam& seam) {
    constexpr double ribbon_step = 360.0 / 256 * degree;
    constexpr int run = 16;
    constexpr int margin = 24;
    const auto length = static_cast<int>(std::lround(seam.knots * knot_columns * strip_step / ribbon_step));
    return (length + 2 * margin + run - 1) / run * run;
}

class Writer {
public:
    explicit Writer(std::span<float> table) : rest_(table) {}

    template <typename... Numbers>
    void put(Numbers... numbers) {
        ((rest_.front() = static_cast<float>(numbers), rest_ = rest_.subspan(1)), ...);
    }
    void put_all(const auto& numbers) {
        for (const auto number : numbers) put(number);
    }

private:
    std::span<float> rest_;
};

void write_view(Writer& out, const Camera& camera, const Photometry& photometry, size_t index, double gamma,
                const Matrix3& to_rgb) {
    using std::numbers::log2e;
    const auto& [gain, tint] = photometry.cameras[index];
    const Vec3 rgb = lens::operator*(to_rgb, Vec3{1, tint[0], tint[1]});
    out.put_all(camera.coefficients());
    out.put(camera.input, 1 / camera.lens.pixels_per_radian().x, rim_angle(camera));
    out.put(std::cos(std::min(camera.lens.fov / 2 + 15, 180.0) * degree) - 1e-3);
    out.put_all(camera.vignetting);
    out.put(camera.vignetting == decltype(camera.vignetting){} ? 0 : gamma);
    out.put(gain * log2e, photometry.vignetting[0] * log2e, photometry.vignetting[1] * log2e);
    out.put(tint[0], tint[1], rgb.x, rgb.y, rgb.z);
}

void write_course(Writer& out, const Course& course, bool closed) {
    const auto field = [&](const Course& knots, float Knot::*member, double origin, double scale) {
        const int count = static_cast<int>(knots.size());
        for (int index = 0; index < course_length; ++index)
            out.put((knots[Band::along(index - 1, count, closed)].*member - origin) * scale);
    };
    Course broad = course;
    smooth(broad, &Knot::across, closed, 32);
    field(course, &Knot::row, middle_row, strip_step);
    field(course, &Knot::across, 0, strip_step / 2);
    field(broad, &Knot::across, 0, strip_step / 2);
    field(course, &Knot::along, 0, strip_step / 2);
}

}  // namespace

int ribbon_columns(std::span<const Seam> seams) {
    return std::transform_reduce(seams.begin(), seams.end(), 0, std::plus(), columns_of);
}

int table_size(size_t seams) {
    return header_size + static_cast<int>(most_cameras * view_size + seams * seam_size);
}

void write_table(const Stitcher& stitcher, const lens::Rotation& turn, const Matrix3& to_rgb,
                 std::span<float> table) {
    const Layout& layout = stitcher.layout();
    const Rig rig = corrected(stitcher.rig(), layout.correction);
    const std::span seams = stitcher.seams();
    Writer out(table);
    out.put(rig.cameras.size(), seams.size());
    out.put_all(turn.matrix.m);
    for (size_t index = 0; index < rig.cameras.size(); ++index)
        write_view(out, rig.cameras[index], layout.photometry, index, stitcher.options().gamma, to_rgb);
    out.put_all(std::vector<float>((most_cameras - rig.cameras.size()) * view_size));
    for (size_t index = 0; index < seams.size(); ++index) {
        const Seam& seam = seams[index];
        out.put_all(seam.cameras);
        for (const Vec3 axis : {seam.middle, seam.along, seam.across}) out.put(axis.x, axis.y, axis.z);
        out.put(seam.knots, ribbon_columns(seams.first(index)), columns_of(seam));
        write_course(out, layout.courses[index], seam.closed);
    }
}

}  // namespace clumen::stitching

#include <complex>
#include <numbers>

#include <clumen/image/color_math.h>
#include <clumen/pipeline/graph.h>

namespace clumen {
namespace {

/// U + iV.
using Chroma = std::complex<double>;
using Rgb = std::array<double, 3>;

constexpr std::array<Rgb, 6> corners{{{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0, 1}}};
constexpr size_t coefficient_count = 6 + 4 * 8;

/// As cl_kernel/color/hue.cl finds it, for the colours between two corners.
size_t sector_code(const Rgb& a, const Rgb& b) {
    size_t code = 0;
    for (size_t c = 0; c < 3; ++c)
        if (a[c] + b[c] < a[(c + 1) % 3] + b[(c + 1) % 3]) code |= size_t{1} << c;
    return code;
}

std::vector<double> sector_matrices(const Settings& settings, const Matrix3& to_yuv) {
    const auto chroma_of = [&](size_t corner) {
        Chroma chroma;
        for (size_t c = 0; c < 3; ++c)
            chroma += corners[corner][c] * Chroma(to_yuv.m[3 + c], to_yuv.m[6 + c]);
        return chroma;
    };
    const auto moved = [&](size_t corner) {
        const auto of = [&](const char* name) {
            return settings.list(name)[corner % settings.list(name).size()];
        };
        return chroma_of(corner) * std::polar(of("saturation"), of("shift") * std::numbers::pi / 180);
    };

    std::vector<double> k(coefficient_count);
    const auto to_rgb = to_yuv.inverse().m;
    for (size_t c = 0; c < 3; ++c)
        for (size_t axis = 0; axis < 2; ++axis)
            k[2 * c + axis] = to_rgb[3 * c + 1 + axis] - to_rgb[3 * ((c + 1) % 3) + 1 + axis];
    for (size_t first = 0; first < corners.size(); ++first) {
        const size_t second = (first + 1) % corners.size();
        const Chroma a = chroma_of(first);
        const Chroma b = chroma_of(second);
        const double area = (std::conj(a) * b).imag();
        const Chroma from_u = (moved(first) * b.imag() - moved(second) * a.imag()) / area;
        const Chroma from_v = (moved(second) * a.real() - moved(first) * b.real()) / area;
        size_t entry = 6 + sector_code(corners[first], corners[second]);
        for (const double value : {from_u.real(), from_v.real(), from_u.imag(), from_v.imag()})
            k[std::exchange(entry, entry + 8)] = value;
    }
    return k;
}

class Hue : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture picture, const Settings& /*settings*/) override {
        if (picture.model == ColorModel::Gray) return picture;
        const auto derive = [to_yuv = rgb_to_yuv_matrix(picture.color.matrix)](const FrameState& frame) {
            return sector_matrices(frame.settings, to_yuv);
        };
        Planes& planes = picture.planes;
        const Planes chroma = graph.add({.source = CLSource::builtin("color/hue.cl"),
                                         .function = "hue_sectors",
                                         .inputs = {Operand::point({planes[1], planes[2]})},
                                         .outputs = 2,
                                         .coefficients = {coefficient_count, derive}});
        planes = {planes[0], chroma[0], chroma[1]};
        return picture;
    }
};

}  // namespace

HandlerInfo hue_handler() {
    return {
        .name = "hue",
        .summary =
            "Changes the saturation and hue of red, yellow, green, cyan, blue and magenta, each on its own",
        .accepts = {.models = {ColorModel::Yuv, ColorModel::Gray}},
        .parameters = {{.name = "saturation",
                        .type = Parameter::Type::List,
                        .help = "Gain of chroma, for all six or for each",
                        .initial = std::vector{1.0},
                        .maximum = 4,
                        .lengths = {1, 6},
                        .live = true},
                       {.name = "shift",
                        .type = Parameter::Type::List,
                        .help = "Degrees towards the next of the six, for all or for each",
                        .initial = std::vector{0.0},
                        .minimum = -60,
                        .maximum = 60,
                        .lengths = {1, 6},
                        .live = true}},
        .create = create_handler<Hue>,
    };
}

}  // namespace clumen

#include <algorithm>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/curves.h>
#include <clumen/pipeline/lower/endpoints.h>
#include <clumen/pipeline/lower/warp.h>

namespace clumen {
namespace {

using enum ColorModel;

Planes full_size_yuv(Graph& graph, const Picture& picture) {
    const Planes& planes = picture.planes;
    const Planes chroma = resample_chroma(graph, {planes[1], planes[2]}, picture.color.siting, {}, {});
    return {planes[0], chroma[0], chroma[1]};
}

/// Y, U and V from three full-size planes. Means and matrices commute, so chroma is averaged first, which
/// leaves the matrix a quarter of the samples.
Planes matrix_to_yuv(Graph& graph, const std::string& label, const Planes& planes, const Matrix3& matrix,
                     Subsampling subsampling, ChromaSiting siting) {
    const Plane luma = apply_matrix(graph, label, planes, Coefficients::fixed(matrix.rows(0, 1))).front();
    const Planes averaged = average_centred_axes(graph, planes, subsampling, siting);
    Planes chroma = apply_matrix(graph, label, averaged, Coefficients::fixed(matrix.rows(1, 2)));
    chroma = resample_chroma(graph, chroma, siting, subsampling, siting);
    return {luma, chroma[0], chroma[1]};
}

}  // namespace

Stage core_stage(std::string label, std::string function) {
    return {.label = std::move(label),
            .source = CLSource::builtin("core/color.cl"),
            .function = std::move(function)};
}

Planes clip_to_cube(Graph& graph, const Planes& planes) {
    return graph.add_each(core_stage("clip", std::string(output_clip_function)), planes);
}

Picture to_rgb(Graph& graph, Picture picture) {
    if (picture.model == Gray) picture.planes = Planes(3, picture.planes[0]);
    if (picture.model == Yuv) {
        picture.planes = apply_matrix(
            graph, "yuv to rgb", full_size_yuv(graph, picture),
            Coefficients::fixed(rgb_to_yuv_matrix(picture.color.matrix).inverse().rows()), from_yuv_function);
    }
    picture.model = Rgb;
    return picture;
}

Picture to_gray(Graph& graph, Picture picture, YuvMatrix matrix) {
    if (picture.model == Rgb)
        picture.planes = apply_matrix(graph, "rgb to gray", picture.planes,
                                      Coefficients::fixed(rgb_to_yuv_matrix(matrix).rows(0, 1)));
    picture.planes.resize(1);
    picture.model = Gray;
    return picture;
}

Picture to_yuv(Graph& graph, Picture picture, YuvMatrix matrix, Subsampling subsampling,
               ChromaSiting siting) {
    Planes& planes = picture.planes;
    if (picture.model == Gray) {
        Stage neutral = core_stage("gray to yuv", "fill_value");
        neutral.grid = Grid{picture.width, picture.height, subsampling};
        neutral.constants = {0};
        planes.resize(3, graph.add(std::move(neutral)).front());
    } else if (picture.model == Rgb) {
        planes = matrix_to_yuv(graph, "rgb to yuv", planes, rgb_to_yuv_matrix(matrix), subsampling, siting);
    } else if (picture.color.matrix != matrix) {
        const Matrix3 change = rgb_to_yuv_matrix(matrix) * rgb_to_yuv_matrix(picture.color.matrix).inverse();
        planes =
            matrix_to_yuv(graph, "yuv matrix", full_size_yuv(graph, picture), change, subsampling, siting);
    } else {
        const Planes chroma =
            resample_chroma(graph, {planes[1], planes[2]}, picture.color.siting, subsampling, siting);
        planes = {planes[0], chroma[0], chroma[1]};
    }
    picture.model = Yuv;
    picture.color.matrix = matrix;
    picture.color.siting = siting;
    return picture;
}

Picture to_light(Graph& graph, Picture picture, Transfer transfer, Primaries primaries) {
    Colorimetry from = picture.color;
    if (picture.model == Gray || picture.model == Mosaic) from.primaries = primaries;
    if (from.transfer != transfer || from.primaries != primaries) {
        if (picture.model == Yuv) picture = to_rgb(graph, std::move(picture));
        Planes planes = decode_curve(graph, "to linear light", picture.planes, from.transfer);
        if (from.primaries != primaries)
            planes = apply_matrix(graph, "primaries", planes,
                                  Coefficients::fixed(gamut_matrix(from.primaries, primaries).rows()));
        picture.planes = encode_curve(graph, formatted("to {} curve", to_string(transfer)), planes, transfer);
    }
    picture.color.transfer = transfer;
    picture.color.primaries = primaries;
    return picture;
}

Picture convert_for_handler(Graph& graph, Picture picture, const Accepts& accepts) {
    const auto accepted = [&] {
        return accepts.models.empty() || std::ranges::count(accepts.models, picture.model);
    };
    const Primaries primaries = picture.color.primaries;
    const Transfer linear{Transfer::Linear};
    const bool linearise = accepts.linear && picture.color.transfer != linear;
    const bool restore = !accepts.linear && picture.pending_transfer;
    if (!accepts.composes_warps || !accepted() || linearise || restore)
        picture = resolve_warps(graph, std::move(picture));

    if (linearise) {
        picture.pending_transfer = picture.color.transfer;
        picture = to_light(graph, std::move(picture), linear, primaries);
    }
    if (restore) {
        const Transfer curve = *std::exchange(picture.pending_transfer, std::nullopt);
        picture = to_light(graph, std::move(picture), curve, primaries);
    }
    if (accepted()) return picture;

    const auto target =
        std::ranges::find_if(accepts.models, [](ColorModel model) { return model != Mosaic; });
    if (target == accepts.models.end())
        fail(ErrorCode::InvalidArgument, "a {} picture cannot be made Bayer data", to_string(picture.model));
    const Colorimetry color = picture.color;
    if (*target == Rgb) return to_rgb(graph, std::move(picture));
    if (*target == Gray) return to_gray(graph, std::move(picture), color.matrix);
    return to_yuv(graph, std::move(picture), color.matrix, {}, color.siting);
}

}  // namespace clumen

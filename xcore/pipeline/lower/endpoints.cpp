#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/convert.h>
#include <clumen/pipeline/lower/endpoints.h>
#include <clumen/pipeline/lower/warp.h>

namespace clumen {
namespace {

using enum ColorModel;

PixelFormat natural_pixels(const Picture& picture, PixelFormat input) {
    if (picture.model == Mosaic) return PixelFormat::bayer(picture.order, input.bits());
    if (input.model() == Mosaic || (input.model() == Gray && picture.model != Gray)) return "rgb";
    return input;
}

template <typename Enum>
void fill(Enum& field, Enum value) {
    if (field == Enum::Unspecified) field = value;
}

Picture to_mosaic(Graph& graph, Picture picture, BayerOrder order) {
    picture = to_rgb(graph, std::move(picture));
    Stage stage = core_stage("rgb to bayer", "to_mosaic");
    stage.inputs = {Operand::point(picture.planes)};
    stage.constants = red_site(order);
    picture.planes = graph.add(std::move(stage));
    return picture;
}

Picture to_model_of(Graph& graph, Picture picture, const FrameFormat& output) {
    const Colorimetry& color = output.color;
    switch (output.pixels.model()) {
        case Mosaic:
            if (picture.model == Mosaic) return picture;
            return to_mosaic(graph, std::move(picture), output.pixels.bayer_order());
        case Gray:
            return to_gray(graph, std::move(picture), color.matrix);
        case Yuv:
            return to_yuv(graph, std::move(picture), color.matrix, output.pixels.chroma_subsampling(),
                          color.siting);
        default:
            return to_rgb(graph, std::move(picture));
    }
}

}  // namespace

CodeScale code_scale(const FrameFormat& format, int component) {
    const PixelFormat pixels = format.pixels;
    const bool limited = format.color.range == Range::Limited && component != 3;
    if (pixels.sample_type() == SampleType::F32) return {};
    const bool chroma = pixels.model() == Yuv && component > 0;
    const double per_8_bit_code = std::ldexp(1, pixels.bits() - 8);
    double span = 256 * per_8_bit_code - 1;
    double zero = chroma ? 128 * per_8_bit_code : 0;
    if (limited) span = (chroma ? 224 : 219) * per_8_bit_code;
    if (limited && !chroma) zero = 16 * per_8_bit_code;
    return {1 / span, -zero / span};
}

CodeScale stored_scale(const FrameFormat& format, int component) {
    const CodeScale codes = code_scale(format, component);
    return {std::ldexp(codes.scale, -format.pixels.bit_shift()), codes.bias};
}

CodeScale to_rounded_code(const FrameFormat& format, int component) {
    const CodeScale codes = code_scale(format, component);
    return {1 / codes.scale, 0.5 - codes.bias / codes.scale};
}

Picture upright_picture(Graph& graph, const FrameFormat& input, Planes planes) {
    Picture picture{.model = input.pixels.model(),
                    .width = input.width,
                    .height = input.height,
                    .color = input.color,
                    .pixel_aspect = input.pixel_aspect,
                    .order = input.pixels.bayer_order(),
                    .framing = {input.width, input.height},
                    .sensor = input.sensor,
                    .codes = code_scale(input, 0)};
    if (input.pixels.has_alpha()) picture.alpha.emplace();
    picture.set_all_planes(std::move(planes));
    if (input.orientation == Orientation{}) return picture;
    Warp upright = turn_warp(input.width, input.height, input.orientation);
    upright.label = "upright";
    return graph.warp(std::move(picture), std::move(upright));
}

FrameFormat complete_output(const Picture& picture, const FrameFormat& input, const FrameFormat& requested) {
    const auto differs = [](int asked, int made) { return asked != 0 && asked != made; };
    if (differs(requested.width, picture.width) || differs(requested.height, picture.height))
        fail(ErrorCode::InvalidArgument, "the pipeline makes {}x{} frames, not {}x{}; end it with 'scale'",
             picture.width, picture.height, requested.width, requested.height);
    FrameFormat output{.pixels = requested.pixels ? requested.pixels : natural_pixels(picture, input.pixels),
                       .width = picture.width,
                       .height = picture.height,
                       .color = requested.color,
                       .pixel_aspect = picture.pixel_aspect};
    if (output.pixels.sample_type() == SampleType::Packed)
        fail(ErrorCode::InvalidArgument, "{} is an input format only; write {} instead", output.pixels.name(),
             PixelFormat::bayer(output.pixels.bayer_order(), output.pixels.bits()).name());

    Colorimetry& color = output.color;
    if (color.transfer.curve == Transfer::Unspecified)
        color.transfer = picture.pending_transfer.value_or(picture.color.transfer);
    fill(color.primaries, picture.color.primaries);
    if (output.pixels.model() == input.pixels.model()) fill(color.range, input.color.range);
    if (input.pixels.model() == Yuv) {
        fill(color.matrix, picture.color.matrix);
        fill(color.siting, picture.color.siting);
    }
    return output.with_defaults();
}

Planes output_planes(Graph& graph, Picture picture, const FrameFormat& input, const FrameFormat& output) {
    const ColorModel model = output.pixels.model();
    if (picture.model == Mosaic && (model != Mosaic || picture.order != output.pixels.bayer_order()))
        picture = graph.convert(std::move(picture), {.models = {Rgb}});
    picture = resolve_warps(graph, std::move(picture));
    picture = to_light(graph, std::move(picture), output.color.transfer, output.color.primaries);

    // YUV can hold colours outside RGB's cube. Those of a YUV input are kept; others would show as wrong
    // hues.
    if (picture.model == Rgb && (model == Yuv || model == Gray) && input.pixels.model() != Yuv)
        picture.planes = clip_to_cube(graph, picture.planes);
    picture = to_model_of(graph, std::move(picture), output);

    if (!output.pixels.has_alpha()) return picture.planes;
    if (!picture.alpha) {
        Stage opaque = core_stage("opaque alpha", "fill_value");
        opaque.grid = Grid{picture.width, picture.height};
        opaque.constants = {1};
        picture.alpha = graph.add(std::move(opaque)).front();
    }
    return picture.all_planes();
}

}  // namespace clumen

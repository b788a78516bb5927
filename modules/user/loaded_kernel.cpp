#include "modules/user/loaded_kernel.h"

#include <filesystem>

#include <clumen/pipeline/lower/convert.h>

#include "modules/user/glue.h"
#include "modules/user/user_pass.h"

namespace clumen {
namespace {

using Kind = Declaration::Kind;
using Pixels = Declaration::Pixels;

Accepts accepts_of(const Declaration& declaration) {
    using enum ColorModel;
    if (declaration.kind == Kind::Warp) return {.composes_warps = true};
    switch (declaration.pixels) {
        case Pixels::Rgb:
            return {{Rgb}, declaration.linear};
        case Pixels::Yuv:
            return {{Yuv}, declaration.linear};
        case Pixels::Luma:
            return {{Yuv, Gray}, declaration.linear};
        case Pixels::Each:
            return {{Rgb, Yuv, Gray}, declaration.linear};
        default:
            return {{Mosaic}, declaration.linear};
    }
}

/// The parameters in the order of their declarations, and then `more`.
Coefficients coefficients_of(const Declaration& declaration, const std::vector<double>& more = {}) {
    return {declaration.parameters.size() + more.size(),
            [parameters = declaration.parameters, more](const FrameState& frame) {
                std::vector<double> values;
                values.reserve(parameters.size());
                for (const Parameter& parameter : parameters)
                    values.push_back(frame.settings.number(parameter.name));
                values.insert(values.end(), more.begin(), more.end());
                return values;
            }};
}

Planes add_call(Graph& graph, const Declaration& declaration, const Defines& defines, const Planes& planes,
                BayerOrder order) {
    std::vector<int> constants;
    if (declaration.pixels == Pixels::Bayer) constants.push_back(static_cast<int>(order));
    if (declaration.kind == Kind::Pass) {
        Pass pass = user_pass(declaration, defines, planes, constants);
        pass.coefficients = coefficients_of(declaration);
        return graph.add(std::move(pass)).planes;
    }
    Stage stage = fusable_stage(declaration, defines);
    const int radius = declaration.radius;
    stage.inputs = {declaration.kind == Kind::Window ? Operand::window(planes, radius, radius)
                                                     : Operand::point(planes)};
    if (reads_from_memory(declaration)) {
        stage.inputs.clear();
        for (const Plane& plane : planes) stage.inputs.push_back(Operand::anywhere(plane));
    }
    stage.outputs = declaration.channels();
    stage.coefficients = coefficients_of(declaration);
    stage.constants = constants;
    return graph.add(std::move(stage));
}

}  // namespace

LoadedKernel::LoadedKernel(Declaration declaration)
    : CLImageHandler({.name = std::filesystem::path(declaration.source.name).filename(),
                      .accepts = accepts_of(declaration),
                      .parameters = declaration.parameters}),
      declaration_(std::move(declaration)) {}

Picture LoadedKernel::expand(Graph& graph, Picture picture, const Settings& /*settings*/) {
    Defines defines;
    for (const auto& [name, values] : declaration_.tunables) defines[name] = graph.choose(name, values);

    if (declaration_.kind == Kind::Warp) {
        Warp warp{
            .width = picture.width, .height = picture.height, .map = fusable_stage(declaration_, defines)};
        warp.map->coefficients = coefficients_of(declaration_, {1.0 * picture.width, 1.0 * picture.height});
        return graph.warp(std::move(picture), std::move(warp));
    }
    if (const Colorimetry color = picture.color; declaration_.pixels == Pixels::Yuv)
        picture = to_yuv(graph, std::move(picture), color.matrix, {}, color.siting);

    Planes& planes = picture.planes;
    const auto call = [&](const Planes& in) {
        return add_call(graph, declaration_, defines, in, picture.order);
    };
    if (declaration_.channels() == 3) {
        planes = call(planes);
    } else {
        const size_t count = declaration_.pixels == Pixels::Each ? planes.size() : 1;
        for (size_t index = 0; index < count; ++index) planes[index] = call({planes[index]})[0];
    }
    return picture;
}

}  // namespace clumen

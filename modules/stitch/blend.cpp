#include <clumen/base/text.h>
#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/pyramid.h>

#include "modules/stitch/bands.h"
#include "modules/stitch/planes.h"

namespace clumen {
namespace {

using namespace stitching;

Planes add_stage(Graph& graph, std::string function, const Planes& inputs, int outputs = 1) {
    Stage stage{
        .source = CLSource::builtin("stitch/blend.cl"), .function = std::move(function), .outputs = outputs};
    for (const Plane& plane : inputs) stage.inputs.push_back(Operand::point({plane}));
    return graph.add(std::move(stage));
}

Plane alpha_of(Graph& graph, const Picture& picture) {
    return picture.alpha ? *picture.alpha : flat_plane(graph, {picture.width, picture.height}, 1);
}

class Blend : public CLImageHandler {
public:
    using CLImageHandler::CLImageHandler;

    Picture expand(Graph& graph, Picture first, const Settings& settings) override {
        const Picture second = made_like(graph, take(graph, "second picture", first), first);
        const Plane mask = to_gray(graph, take(graph, "mask", first), YuvMatrix::Bt709).planes[0];
        const Planes shares =
            add_stage(graph, "blend_shares", {mask, alpha_of(graph, first), alpha_of(graph, second)}, 3);
        const auto on_grid_of = [&](const Plane& plane, const Plane& other) {
            return resample_chroma(graph, {plane}, {}, other.grid.subsampling, first.color.siting).front();
        };

        // Each pair is the first picture's plane and the second's.
        std::vector<Planes> pairs;
        pairs.reserve(first.planes.size());
        for (size_t channel = 0; channel < first.planes.size(); ++channel)
            pairs.push_back({first.planes[channel], second.planes[channel]});
        if (const int coarse_bands = settings.integer("bands") - 1; coarse_bands > 0) {
            const auto halved = [&](const Plane& plane) { return block_means(graph, plane, {1, 1}, {}); };
            BandLevel level{.coverage = halved(shares[1]), .mask = halved(shares[0])};
            for (const Planes& pair : pairs)
                level.differences.push_back(halved(add_stage(
                    graph, "blend_difference", {pair[0], pair[1], on_grid_of(shares[1], pair[0])})[0]));
            const BandOffsets offsets = blend_bands(graph, level, coarse_bands);
            for (size_t channel = 0; channel < pairs.size(); ++channel) {
                Planes& pair = pairs[channel];
                const Planes large =
                    enlarge(graph, {offsets.first[channel], offsets.second[channel]}, 2, pair[0].grid);
                for (int side = 0; side < 2; ++side)
                    pair[side] = add_stage(graph, "blend_sum", {pair[side], large[side]})[0];
            }
        }
        for (size_t channel = 0; channel < pairs.size(); ++channel) {
            const Planes& pair = pairs[channel];
            first.planes[channel] =
                add_stage(graph, "blend_mix", {pair[0], pair[1], on_grid_of(shares[0], pair[0])})[0];
        }
        if (first.alpha) first.alpha = shares[2];
        return first;
    }

private:
    Picture take(Graph& graph, std::string_view role, const Picture& first) const {
        Picture picture;
        try {
            picture = graph.take_input();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::InvalidArgument) throw;
            fail(error.code(),
                 "blend has no {}: it takes three inputs, which are two pictures and then a mask", role);
        }
        if (picture.width != first.width || picture.height != first.height)
            fail(ErrorCode::InvalidArgument, "blend's {} is {}x{}, but its first picture is {}x{}", role,
                 picture.width, picture.height, first.width, first.height);
        return graph.convert(std::move(picture), info().accepts);
    }
};

}  // namespace

HandlerInfo blend_handler() {
    return {
        .name = "blend",
        .summary =
            "Joins two pictures without a visible seam. A third input, the mask, is white where the second "
            "shows",
        .accepts = {.models = {ColorModel::Rgb, ColorModel::Yuv, ColorModel::Gray}},
        .parameters =
            {{.name = "bands",
              .type = Parameter::Type::Integer,
              .help = "1 mixes by the mask alone; each further band doubles the width of the transition",
              .initial = 6.0,
              .minimum = 1,
              .maximum = 10}},
        .create = create_handler<Blend>,
    };
}

}  // namespace clumen

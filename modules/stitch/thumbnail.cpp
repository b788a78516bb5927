#include "modules/stitch/thumbnail.h"

#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/convert.h>

#include "modules/stitch/planes.h"

namespace clumen::stitching {

YuvMatrix thumbnail_matrix(const Picture& picture) {
    return picture.model == ColorModel::Yuv ? picture.color.matrix : YuvMatrix::Bt709;
}

Thumbnail add_thumbnail(Graph& graph, const Picture& picture, int factor) {
    Planes planes = picture.planes;
    if (picture.model == ColorModel::Rgb)
        planes = apply_matrix(graph, {}, planes,
                              Coefficients::fixed(rgb_to_yuv_matrix(thumbnail_matrix(picture)).rows()));
    // Only the first halving can fuse with what comes before. The others are quicker than `shrink`, whose
    // planes are on grids that suit windows.
    Thumbnail thumbnail{planes[0], planes, factor};
    for (Plane& plane : thumbnail.coarse) plane = block_means(graph, plane, {1, 1}, "thumbnail");
    for (int left = factor; left > 1; left /= 2) {
        thumbnail.luma = thumbnail.coarse[0];
        const Grid grid =
            sample_grid((thumbnail.luma.grid.columns() + 1) / 2, (thumbnail.luma.grid.rows() + 1) / 2);
        for (Plane& plane : thumbnail.coarse)
            plane = graph.add(Stage{.label = "thumbnail",
                                    .source = CLSource::builtin("stitch/thumbnail.cl"),
                                    .function = "thumbnail_halve",
                                    .inputs = {Operand::anywhere(plane)},
                                    .outputs = 1,
                                    .grid = grid})[0];
    }
    return thumbnail;
}

std::shared_ptr<const HostThumbnails> HostThumbnails::add(Graph& graph,
                                                          const std::vector<Thumbnail>& thumbnails,
                                                          bool (*wanted)(int64_t frame)) {
    const auto copies = std::make_shared<HostThumbnails>(thumbnails.size());
    for (size_t input = 0; input < thumbnails.size(); ++input) {
        Planes planes = thumbnails[input].coarse;
        planes[0] = thumbnails[input].luma;
        const Fetched fetched = fetch(graph, planes);
        const int factor = thumbnails[input].factor;
        const auto run = [=](const FrameState& frame, std::span<const int64_t> words) {
            if (wanted(frame.index)) copies->keep(input, factor, fetched, words);
        };
        graph.add(HostStep{.label = "thumbnail", .statistics = fetched.statistics, .run = run});
    }
    return copies;
}

void HostThumbnails::keep(size_t input, int factor, const Fetched& fetched, std::span<const int64_t> words) {
    for (size_t plane = 0; plane < fetched.grids.size(); ++plane) {
        const Grid& grid = fetched.grids[plane];
        samples_[input][plane] = fetched.plane(words, plane);
        pictures_[input][plane] = {samples_[input][plane], grid.columns(), grid.rows(),
                                   plane == 0 ? factor : 2 * factor};
    }
}

}  // namespace clumen::stitching

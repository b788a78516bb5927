#include <algorithm>
#include <cmath>

#include <clumen/base/text.h>
#include <clumen/pipeline/lower/chroma.h>
#include <clumen/pipeline/lower/mapping.h>
#include <clumen/pipeline/lower/resample.h>
#include <clumen/pipeline/lower/warp.h>

namespace clumen {
namespace {

ChromaSiting transposed(ChromaSiting siting) {
    if (siting == ChromaSiting::Left) return ChromaSiting::Top;
    return siting == ChromaSiting::Top ? ChromaSiting::Left : siting;
}

/// Where the sites of the top-left block come from, after an exact map.
void follow_sites(Picture& picture, const Warp& warp) {
    const auto before = picture.input_sites;
    const int red = static_cast<int>(picture.order);
    for (int site = 0; site < 4; ++site) {
        int x = (static_cast<int>(warp.x.offset) + site) & 1;
        int y = (static_cast<int>(warp.y.offset) + (site >> 1)) & 1;
        if (warp.transpose) std::swap(x, y);
        picture.input_sites[site] = before[2 * y + x];
        if (2 * y + x == red) picture.order = static_cast<BayerOrder>(site);
    }
}

/// Gives `second` the axis maps of `first` and then itself.
template <typename First, typename Second>
void compose_axes(const First& first, Second& second) {
    const auto through = [](AxisMap outer, AxisMap inner) {
        return AxisMap{outer.scale * inner.scale, outer.scale * inner.offset + outer.offset};
    };
    second.x = through(second.transpose ? first.y : first.x, second.x);
    second.y = through(second.transpose ? first.x : first.y, second.y);
    second.transpose = first.transpose != second.transpose;
}

/// One warp for `first` and then `second`. Of a warp with a map function, only the label and filter count.
Warp compose(const Warp& first, Warp second) {
    compose_axes(first, second);
    if (!second.filter) second.filter = first.filter;
    second.label = formatted("{} + {}", first.label, second.label);
    return second;
}

Lattice lattice(const Grid& grid, ChromaSiting siting) {
    const auto axis = [](int halved, bool centred) {
        return AxisMap{1.0 + halved, halved && centred ? 0.5 : 0};
    };
    return {grid, axis(grid.subsampling.x, centred_x(siting)), axis(grid.subsampling.y, centred_y(siting))};
}

}  // namespace

Warp turn_warp(int width, int height, Orientation orientation) {
    const int turns = orientation.quarter_turns & 3;
    const bool backwards_x = (turns >= 2) != orientation.mirror;
    const bool backwards_y = turns == 1 || turns == 2;
    const AxisMap columns = backwards_x ? AxisMap{-1, width - 1.0} : AxisMap{};
    const AxisMap rows = backwards_y ? AxisMap{-1, height - 1.0} : AxisMap{};
    if (turns % 2 == 0) return {.width = width, .height = height, .x = columns, .y = rows};
    return {.width = height, .height = width, .x = rows, .y = columns, .transpose = true};
}

Picture defer_warp(Picture picture, Warp warp) {
    if (std::min(warp.width, warp.height) < min_frame_size ||
        std::max(warp.width, warp.height) > max_frame_size)
        fail(ErrorCode::InvalidArgument,
             "{0} would make a {1}x{2} picture; sizes run from {3}x{3} to {4}x{4}", warp.label, warp.width,
             warp.height, min_frame_size, max_frame_size);
    if (!warp.filter) follow_sites(picture, warp);
    Framing framing{picture.framing.width, picture.framing.height, warp.x, warp.y, warp.transpose};
    compose_axes(picture.framing, framing);
    picture.framing = framing;
    if (warp.transpose) {
        picture.color.siting = transposed(picture.color.siting);
        std::swap(picture.pixel_aspect.num, picture.pixel_aspect.den);
    }
    picture.width = warp.width;
    picture.height = warp.height;
    picture.pending_warps.push_back(std::move(warp));
    return picture;
}

Picture resolve_warps(Graph& graph, Picture picture) {
    const std::vector<Warp> warps = std::exchange(picture.pending_warps, {});
    if (warps.empty()) return picture;
    Warp whole = warps.front();
    for (size_t i = 1; i < warps.size(); ++i) whole = compose(whole, warps[i]);

    const ChromaSiting siting = picture.color.siting;
    std::vector<Resampling> jobs;
    for (const Plane& plane : picture.all_planes()) {
        Grid grid{picture.width, picture.height, plane.grid.subsampling};
        if (whole.transpose) std::swap(grid.subsampling.x, grid.subsampling.y);
        jobs.push_back({plane, lattice(plane.grid, whole.transpose ? transposed(siting) : siting),
                        lattice(grid, siting)});
    }
    const bool straight = std::ranges::none_of(warps, [](const Warp& warp) { return warp.map.has_value(); });
    picture.set_all_planes(straight ? resample_straight(graph, whole, jobs)
                                    : resample_mapped(graph, warps, whole, jobs));
    return picture;
}

}  // namespace clumen

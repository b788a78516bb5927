#include <algorithm>

#include <clumen/pipeline/regions.h>

namespace clumen {
namespace {

/// A map has pixel centres at whole numbers, and a region has their corners there.
void map_span(double& start, double& length, AxisMap map) {
    const double mapped = map.scale * (start - 0.5) + map.offset + 0.5;
    start = std::min(mapped, mapped + map.scale * length);
    length *= std::abs(map.scale);
}

AxisMap inverse(AxisMap map) {
    return {1 / map.scale, -map.offset / map.scale};
}

void transpose(RegionOfInterest& region) {
    std::swap(region.x, region.y);
    std::swap(region.width, region.height);
}

bool clip_span(double& start, double& length, double size) {
    const double end = std::min(start + length, size);
    start = std::max(start, 0.0);
    length = end - start;
    return length > 0;
}

}  // namespace

RegionOfInterest to_input(RegionOfInterest region, const Framing& framing) {
    map_span(region.x, region.width, framing.x);
    map_span(region.y, region.height, framing.y);
    if (framing.transpose) transpose(region);
    return region;
}

RegionOfInterest from_input(RegionOfInterest region, const Framing& framing) {
    if (framing.transpose) transpose(region);
    map_span(region.x, region.width, inverse(framing.x));
    map_span(region.y, region.height, inverse(framing.y));
    return region;
}

std::optional<RegionOfInterest> clipped(RegionOfInterest region, int width, int height) {
    if (!clip_span(region.x, region.width, width) || !clip_span(region.y, region.height, height))
        return std::nullopt;
    return region;
}

void erase_regions(Metadata& metadata) {
    std::erase_if(metadata, [](const auto& entry) { return entry.first.starts_with(regions_prefix); });
}

void place_regions(Metadata& metadata, const std::optional<Framing>& framing, int width, int height) {
    const std::vector<RegionOfInterest> regions = regions_of(metadata);
    erase_regions(metadata);
    if (!framing) {
        // So that a later pipeline that is to hide them hides everything.
        if (!regions.empty()) metadata[analysis_age_key] = {HUGE_VAL};
        return;
    }
    for (const RegionOfInterest& region : regions)
        if (const auto inside = clipped(from_input(region, *framing), width, height))
            add_region(metadata, *inside);
}

}  // namespace clumen

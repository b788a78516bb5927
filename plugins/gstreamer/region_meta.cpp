#include "plugins/gstreamer/region_meta.h"

#include <algorithm>

#include <gst/video/video.h>

#include <clumen/pipeline/regions.h>

namespace clumen::gst {
namespace {

using RegionMeta = GstVideoRegionOfInterestMeta;
/// A label, and x, y, width and height.
using Place = std::pair<GQuark, std::array<guint, 4>>;

/// Where Intel's DL Streamer, among others, keeps a region's confidence.
constexpr const char* details_name = "detection";

std::vector<RegionMeta*> metas_of(GstBuffer* buffer) {
    std::vector<RegionMeta*> metas;
    gpointer cursor = nullptr;
    while (GstMeta* meta =
               gst_buffer_iterate_meta_filtered(buffer, &cursor, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
        metas.push_back(reinterpret_cast<RegionMeta*>(meta));
    return metas;
}

RegionOfInterest region_in(RegionMeta* meta, const RegionRoute& route) {
    // A detector may have stored a place left of the picture in an unsigned field.
    const auto place = [](guint stored) { return std::clamp<double>(static_cast<int>(stored), -1e6, 1e6); };
    RegionOfInterest region{meta->roi_type ? g_quark_to_string(meta->roi_type) : "region",
                            place(meta->x) - route.x, place(meta->y) - route.y, place(meta->w),
                            place(meta->h)};
    if (const GstStructure* details = gst_video_region_of_interest_meta_get_param(meta, details_name)) {
        gst_structure_get_double(details, "confidence", &region.confidence);
        gst_structure_get_int(details, "age", &region.age);
    }
    if (!is_region_number(region.confidence)) region.confidence = 1;
    region.age = std::clamp(region.age, 0, 1'000'000);
    return region;
}

/// The whole pixels that a clipped region touches.
Place place_of(const RegionOfInterest& region) {
    constexpr double slack = 1e-6;
    const auto start = [](double edge) { return static_cast<guint>(edge + slack); };
    const auto length = [&](double edge, double size) {
        return static_cast<guint>(std::max(std::ceil(edge + size - slack) - start(edge), 1.0));
    };
    return {
        g_quark_from_string(region.label.c_str()),
        {start(region.x), start(region.y), length(region.x, region.width), length(region.y, region.height)}};
}

RegionMeta* add_meta(GstBuffer* buffer, const Place& place) {
    const auto [x, y, width, height] = place.second;
    return gst_buffer_add_video_region_of_interest_meta_id(buffer, place.first, x, y, width, height);
}

}  // namespace

void take_regions(GstBuffer* from, Frame& frame, GstBuffer* to, const RegionRoute& route) {
    for (RegionMeta* meta : metas_of(from)) {
        const RegionOfInterest region = region_in(meta, route);
        add_region(frame.metadata, region);
        const auto moved = route.framing
                               ? clipped(from_input(region, *route.framing), route.width, route.height)
                               : std::nullopt;
        if (!moved) continue;
        RegionMeta* copy = add_meta(to, place_of(*moved));
        copy->id = meta->id;
        copy->parent_id = meta->parent_id;
        for (const GList* each = meta->params; each; each = each->next)
            gst_video_region_of_interest_meta_add_param(copy, gst_structure_copy(GST_STRUCTURE(each->data)));
    }
}

void write_regions(GstBuffer* buffer, const Frame& frame) {
    std::vector<Place> known;
    int next_id = 0;
    for (const RegionMeta* meta : metas_of(buffer)) {
        known.push_back({meta->roi_type, {meta->x, meta->y, meta->w, meta->h}});
        if (meta->id >= next_id && meta->id < INT_MAX / 2) next_id = meta->id + 1;
    }
    for (const RegionOfInterest& region : regions_of(frame.metadata)) {
        const Place place = place_of(region);
        if (std::ranges::count(known, place) > 0) continue;
        RegionMeta* meta = add_meta(buffer, place);
        meta->id = next_id++;
        gst_video_region_of_interest_meta_add_param(
            meta, gst_structure_new(details_name, "confidence", G_TYPE_DOUBLE, region.confidence, "age",
                                    G_TYPE_INT, region.age, nullptr));
    }
}

}  // namespace clumen::gst

// Reads a picture at the places of a warp, with a filter as wide as their footprints. Its edges are mirrored.
#include "core/sample.cl"
#include "core/warp.cl"

// A filter's centre, in samples, and what shrinks distances from it to those of a filter of unit width.
typedef struct {
    floatv x, y, shrink_x, shrink_y;
    int radius_x, radius_y;
} WideFilter;

INLINE int filter_radius(floatv width, int cubic) {
    int radius = 1 + cubic;
    while (any_lane(width * (1.0f + cubic) > radius + 0.001f)) ++radius;
    return radius;
}

RARE floatv filter_mirrored(Source in, WideFilter filter, int cubic) {
    const intv left = to_intv(filter.x + 1.0f) - 1, top = to_intv(filter.y + 1.0f) - 1;
    floatv sum = 0.0f, total = 0.0f;
    for (int dy = 1 - filter.radius_y; dy <= filter.radius_y; ++dy) {
        const floatv row_weight = filter_weight((to_floatv(top + dy) - filter.y) * filter.shrink_y, cubic);
        const intv row = mirrorv(top + dy, in.height);
        for (int dx = 1 - filter.radius_x; dx <= filter.radius_x; ++dx) {
            const floatv weight =
                row_weight * filter_weight((to_floatv(left + dx) - filter.x) * filter.shrink_x, cubic);
            sum += weight * source_at(in, mirrorv(left + dx, in.width), row);
            total += weight;
        }
    }
    return sum / total;
}

// Four columns at a time, so up to two more than the radius needs.
INLINE void filter_inside(const Source* in, int count, WideFilter filter, int cubic, floatv* out) {
    const intv top = to_intv(filter.y) + 1 - filter.radius_y;
    floatv total = 0.0f;
    for (int dx = 1 - filter.radius_x; dx <= filter.radius_x; dx += 4) {
        const intv left = to_intv(filter.x) + dx;
        floatv wx[4];
        UNROLL
        for (int i = 0; i < 4; ++i)
            wx[i] = filter_weight((to_floatv(left + i) - filter.x) * filter.shrink_x, cubic);
        for (int dy = 0; dy < 2 * filter.radius_y; ++dy) {
            const floatv wy = filter_weight((to_floatv(top + dy) - filter.y) * filter.shrink_y, cubic);
            total += wy * (wx[0] + wx[1] + wx[2] + wx[3]);
            UNROLL
            for (int plane = 0; plane < count; ++plane)
                out[plane] += wy * four_taps(in[plane], tap_origin(in[plane], left, top), dy, wx);
        }
    }
    UNROLL
    for (int plane = 0; plane < count; ++plane) out[plane] = source_scaled(in[plane], out[plane] / total);
}

// k: as for warp_start, of the source planes, with the spacing inverted.
INLINE floatv4 warp_planes(const Source* in, int count, floatv4 place, Coefficients k, int cubic) {
    const floatv x = (place.x - k[0]) * k[2], y = (place.y - k[1]) * k[3];
    const intv seen = place.z + place.w > 0.0f;
    floatv out[4] = {0};
    if (USUALLY(all_lanes(seen && maxv(place.z, place.w) < 1.0005f &&
                          is_well_inside(*in, x, y, cubic, 1 + cubic)))) {
        UNROLL
        for (int plane = 0; plane < count; ++plane) out[plane] = interpolate(in[plane], x, y, cubic);
    } else if (any_lane(seen)) {
        const floatv width = clampv(place.z, 1.0f, MAX_FOOTPRINT),
                     height = clampv(place.w, 1.0f, MAX_FOOTPRINT);
        const WideFilter filter = {clampv(x, -1.0f, (float)in->width),
                                   clampv(y, -1.0f, (float)in->height),
                                   1.0f / width,
                                   1.0f / height,
                                   filter_radius(width, cubic),
                                   filter_radius(height, cubic)};
        const int radius = max(filter.radius_x, filter.radius_y);
        if (all_lanes(is_well_inside(*in, x, y, radius - 1, radius + 2))) {
            filter_inside(in, count, filter, cubic, out);
        } else {
            UNROLL
            for (int plane = 0; plane < count; ++plane)
                out[plane] = filter_mirrored(in[plane], filter, cubic);
        }
        UNROLL
        for (int plane = 0; plane < count; ++plane) out[plane] = seen ? out[plane] : (floatv)0.0f;
    }
    return (floatv4){out[0], out[1], out[2], out[3]};
}

INLINE floatv warp_sample_1(Source a, floatv4 place, Here at, Coefficients k, int cubic) {
    return warp_planes(&a, 1, place, k, cubic).x;
}

INLINE floatv2 warp_sample_2(Source a, Source b, floatv4 place, Here at, Coefficients k, int cubic) {
    const Source in[] = {a, b};
    const floatv4 out = warp_planes(in, 2, place, k, cubic);
    return (floatv2){out.x, out.y};
}

INLINE floatv3 warp_sample_3(Source a, Source b, Source c, floatv4 place, Here at, Coefficients k,
                             int cubic) {
    const Source in[] = {a, b, c};
    const floatv4 out = warp_planes(in, 3, place, k, cubic);
    return (floatv3){out.x, out.y, out.z};
}

INLINE floatv4 warp_sample_4(Source a, Source b, Source c, Source d, floatv4 place, Here at, Coefficients k,
                             int cubic) {
    const Source in[] = {a, b, c, d};
    return warp_planes(in, 4, place, k, cubic);
}

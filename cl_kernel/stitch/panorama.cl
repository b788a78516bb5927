// The panorama's pixels. A run of lanes samples only the cameras that have some weight in it.
#include "stitch/layout.cl"

// Where a run lies among a camera's nodes. All of the mesh's planes have one shape, so they share it.
typedef struct {
    int origin;  // The node above and left of it, in floats.
    int pitch;
    float down;
    intv column;  // From that node's.
    floatv across;
    float2 half_sample;  // In cells.
} MeshCell;

// For the places first, first + step, ... of a row. k: the mesh's column at sample 0, and from one sample to
// the next; the same for its row; and the rows of one camera's mesh.
INLINE MeshCell find_cell(Source field, float first, int step, float row, Coefficients k) {
    const float start = k[0] + first * k[1], y = k[2] + row * k[3];
    const int left = (int)start, top = min((int)y, (int)k[4] - 2), pitch = field.pitch / 4;
    const floatv x = (start - left) + k[1] * to_floatv(step * LANE_NUMBERS);
    const intv whole = to_intv(x);
    return (MeshCell){top * pitch + left,         pitch, y - top, whole, x - to_floatv(whole),
                      0.5f * (float2)(k[1], k[3])};
}

// The mesh has spare nodes to the right, and a cell is wide enough that a run's nodes fit in its lanes.
INLINE floatv node_at(global const float* row, intv column) {
#if ON_CPU && LANES >= 4
    return pick_lanes(as_floatv(*(global const stored_uintv*)row), column);
#else
    return floats_at(row, column);
#endif
}

// The field at a cell's places, or at the four sites round each. Those follow the slope at the place, so they
// share their loads.
INLINE void from_mesh(Source field, MeshCell cell, int sites, floatv* out) {
    global const float *top = (global const float*)field.data + cell.origin, *bottom = top + cell.pitch;
#if ON_CPU && LANES >= 4
    if (sites == 1) {
        const floatv nodes = mixv(as_floatv(*(global const stored_uintv*)top),
                                  as_floatv(*(global const stored_uintv*)bottom), cell.down);
        *out = mixv(pick_lanes(nodes, cell.column), pick_lanes(nodes, cell.column + 1), cell.across);
        return;
    }
#endif
    const floatv corner = node_at(top, cell.column), along = node_at(top + 1, cell.column) - corner;
    const floatv drop = node_at(bottom, cell.column) - corner;
    const floatv twist = node_at(bottom + 1, cell.column) - corner - along - drop;
    const floatv right = along + twist * cell.down, down = drop + twist * cell.across;
    *out = corner + drop * cell.down + right * cell.across;
    if (sites == 1) return;
    const floatv upper = *out - down * cell.half_sample.y, lower = *out + down * cell.half_sample.y;
    UNROLL
    for (int site = 0; site < 4; ++site)
        out[site] =
            (site / 2 ? lower : upper) + right * (site % 2 ? cell.half_sample.x : -cell.half_sample.x);
}

// A quick test, which may say yes in vain.
INLINE int may_be_positive(Source field, MeshCell cell) {
#if ON_CPU && LANES >= 4
    global const float* top = (global const float*)field.data + cell.origin;
    return !all_lanes(
        as_intv(*(global const stored_uintv*)top & *(global const stored_uintv*)(top + cell.pitch)));
#else
    return 1;
#endif
}

// Field by field, so that what all inputs have in common stays a constant.
INLINE Source either(int first, Source a, Source b) {
#define PICK(field) a.field = first ? a.field : b.field
    PICK(data), PICK(pitch), PICK(width), PICK(height), PICK(size), PICK(offset), PICK(step);
    PICK(packed_bits), PICK(scaled), PICK(scale), PICK(bias);
#undef PICK
    return a;
}

// Several planes at one site's places, or one plane at those of several sites.
INLINE void sample_sites(const Source* planes, int count, const floatv* x, const floatv* y, int sites,
                         int cubic, floatv* out) {
    floatv least = minv(x[0], y[0]), right = x[0], bottom = y[0];
    UNROLL
    for (int site = 1; site < sites; ++site) {
        least = minv(least, minv(x[site], y[site]));
        right = maxv(right, x[site]);
        bottom = maxv(bottom, y[site]);
    }
    if (USUALLY(
            all_lanes(least >= (float)cubic && is_well_inside(*planes, right, bottom, cubic, 1 + cubic)))) {
        // A path that crosses rows defeats a CPU's own prefetcher.
        UNROLL
        for (int plane = 0; plane < count; ++plane)
            source_prefetch(planes[plane], LANE(to_intv(x[0]), 0), LANE(to_intv(y[0]), 0) + 6 / count);
        UNROLL
        for (int i = 0; i < count * sites; ++i)
            out[i] = interpolate(planes[i % count], x[i % sites], y[i % sites], cubic);
    } else {
        UNROLL
        for (int i = 0; i < count * sites; ++i)
            out[i] = interpolate_clamped(planes[i % count], x[i % sites], y[i % sites], cubic);
    }
}

#define INPUTS(name) \
    Source name##0, Source name##1, Source name##2, Source name##3, Source name##4, Source name##5
#define INPUT(name, n)                              \
    either(n < 2, either(n == 0, name##0, name##1), \
           either(n < 4, either(n == 2, name##2, name##3), either(n == 4, name##4, name##5)))

// `count` planes on one grid, which are luma, chroma or RGB, from each of six inputs. What is not needed
// repeats what is. Only chroma reads `luma`, which is the panorama's. Black is where no camera sees.
//
// A single plane is made a block at a time, as the four sites of a grid with one sample to a block. They
// share most of the work on the mesh, and a CPU waits for their samples all at once.
//
// k: as for find_cell; the cameras; and the scale and offset, for x and then y, from a place in a frame to
// one in its planes.
INLINE floatv4 panorama(floatv luma, INPUTS(a), INPUTS(b), INPUTS(c), Source add_a, Source add_b,
                        Source add_c, Source weights, Source xs, Source ys, Source gains, Source table,
                        Here at, Coefficients k, int count, int cubic, int banded) {
    const int sites = count == 1 ? 4 : 1;
#define FOR_SITES \
    UNROLL        \
    for (int site = 0; site < sites; ++site)
    MeshCell cell = count == 1 ? find_cell(weights, 2 * at.first + 0.5f, 2, 2 * at.y + 0.5f, k)
                               : find_cell(weights, at.first, at.step, at.y, k);
    floatv sum[4] = {0}, total[4] = {0};
    NO_UNROLL
    for (int camera = 0; camera < (int)k[5]; ++camera, cell.origin += (int)k[4] * cell.pitch) {
        if (!may_be_positive(weights, cell)) continue;
        floatv share[4], most = 0.0f;
        from_mesh(weights, cell, sites, share);
        FOR_SITES most = maxv(most, share[site]);
        if (!any_lane(most > 0.0f)) continue;

        global const View* view = LAYOUT(table)->views + camera;
        const int input = view->input;
        const Source planes[] = {INPUT(a, input), INPUT(b, input), INPUT(c, input)};
        floatv x[4], y[4], seen[4], gain[4], offset[4] = {0};
        from_mesh(xs, cell, sites, x);
        from_mesh(ys, cell, sites, y);
        FOR_SITES x[site] = x[site] * k[6] + k[7];
        FOR_SITES y[site] = y[site] * k[8] + k[9];
        sample_sites(planes, count, x, y, sites, cubic, seen);

        const Source offsets[] = {add_a, add_b, add_c};
        from_mesh(gains, cell, sites, gain);
        UNROLL
        for (int plane = 0; plane < count * banded; ++plane)
            from_mesh(offsets[plane], cell, sites, offset + plane);
        FOR_SITES {
            share[site] = clamp_to_unit(share[site]);
            UNROLL
            for (int plane = 0; plane < count; ++plane) {
                floatv value =
                    seen[site + plane] * (count == 3 ? gain[site] * view->rgb_gains[plane] : gain[site]);
                if (count == 2) value += luma * view->tint[plane % 2];
                sum[site + plane] += share[site] * (value + offset[site + plane]);
            }
            total[site] += share[site];
        }
    }
    FOR_SITES total[site] = 1.0f / maxv(total[site], 1e-6f);
#undef FOR_SITES
    return (floatv4){sum[0] * total[0], sum[1] * total[1 % sites], sum[2] * total[2 % sites],
                     sum[3] * total[3 % sites]};
}

// A block's four sites, each in its place.
INLINE floatv panorama_sites(Window4 block, Here at, Coefficients k) {
    const floatv4 sites = TAP(block, 0, 0);
    return at.site_y ? (at.site_x ? sites.w : sites.z) : (at.site_x ? sites.y : sites.x);
}

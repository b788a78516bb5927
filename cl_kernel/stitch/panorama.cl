// The panorama's pixels. A run of lanes samples only the cameras that have some weight in it.
#include "stitch/layout.cl"

// Where a run lies among a camera's nodes. All of the mesh's planes have one shape, so they share it.
typedef struct {
    int origin;  // The node above and left of it, in floats.
    float down;
    intv column;  // From that node's.
    floatv across;
} MeshCell;

// For samples first, first + step, ... of a row. k: the mesh's column at sample 0, and from one sample to the
// next; the same for its row; and the rows of one camera's mesh.
INLINE MeshCell mesh_cell(Source field, int first, int step, int row, Coefficients k) {
    // Both sites of a block's row start from one node, so that they share their loads.
    const int left = (int)(k[0] + (first & -step) * k[1]);
    const floatv x = k[0] + k[1] * to_floatv(first + step * LANE_NUMBERS);
    const float y = k[2] + row * k[3];
    const int top = min((int)y, (int)k[4] - 2);
    const intv whole = to_intv(x);
    return (MeshCell){top * (field.pitch / 4) + left, y - top, whole - left, x - to_floatv(whole)};
}

// The mesh has spare nodes to the right, and a cell is wide enough that a run's nodes fit in its lanes.
INLINE floatv from_mesh(Source field, MeshCell cell, int camera_origin, int pitch) {
    global const float* top = (global const float*)field.data + (camera_origin + cell.origin);
#if ON_CPU && LANES >= 4
    const floatv nodes = mixv(as_floatv(*(global const stored_uintv*)top),
                              as_floatv(*(global const stored_uintv*)(top + pitch)), cell.down);
    return mixv(pick_lanes(nodes, cell.column), pick_lanes(nodes, cell.column + 1), cell.across);
#else
    return mixv(mixv(floats_at(top, cell.column), floats_at(top + pitch, cell.column), cell.down),
                mixv(floats_at(top + 1, cell.column), floats_at(top + pitch + 1, cell.column), cell.down),
                cell.across);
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
    intv inside = is_well_inside(*planes, x[0], y[0], cubic, 1 + cubic);
    UNROLL
    for (int site = 1; site < sites; ++site)
        inside &= is_well_inside(*planes, x[site], y[site], cubic, 1 + cubic);
    if (USUALLY(all_lanes(inside))) {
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
// k: as for mesh_cell; the cameras; and the scale and offset, for x and then y, from a place in a frame to
// one in its planes.
INLINE floatv4 panorama(floatv luma, INPUTS(a), INPUTS(b), INPUTS(c), Source add_a, Source add_b,
                        Source add_c, Source weights, Source xs, Source ys, Source gains, Source table,
                        Here at, Coefficients k, int count, int cubic, int banded) {
    const int sites = count == 1 ? 4 : 1, pitch = weights.pitch / 4;
#define FOR_SITES \
    UNROLL        \
    for (int site = 0; site < sites; ++site)
    MeshCell cell[4];
    FOR_SITES cell[site] = count == 1 ? mesh_cell(weights, 2 * at.first + site % 2, 2, 2 * at.y + site / 2, k)
                                      : mesh_cell(weights, at.first, at.step, at.y, k);
    floatv sum[4] = {0}, total[4] = {0};
    _Pragma("nounroll") for (int camera = 0; camera < (int)k[5]; ++camera) {
#define FIELD(field) from_mesh(field, cell[site], camera*(int)k[4] * pitch, pitch)
        floatv weight[4], most = 0.0f;
        FOR_SITES most = maxv(most, weight[site] = FIELD(weights));
        if (!any_lane(most > 0.0f)) continue;

        global const View* view = LAYOUT(table)->views + camera;
        const int input = view->input;
        const Source planes[] = {INPUT(a, input), INPUT(b, input), INPUT(c, input)};
        floatv x[4], y[4], seen[4];
        FOR_SITES x[site] = FIELD(xs) * k[6] + k[7];
        FOR_SITES y[site] = FIELD(ys) * k[8] + k[9];
        sample_sites(planes, count, x, y, sites, cubic, seen);

        const Source offsets[] = {add_a, add_b, add_c};
        FOR_SITES {
            const floatv gain = FIELD(gains), share = clamp_positive(weight[site], 0.0f, 1.0f);
            UNROLL
            for (int plane = 0; plane < count; ++plane) {
                floatv value = seen[site + plane] * (count == 3 ? gain * view->rgb_gains[plane] : gain);
                if (count == 2) value += luma * view->tint[plane % 2];
                if (banded) value += FIELD(offsets[plane]);
                sum[site + plane] += share * value;
            }
            total[site] += share;
        }
#undef FIELD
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

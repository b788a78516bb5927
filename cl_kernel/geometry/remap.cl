#include "core/warp.cl"
#include "geometry/table.cl"

// table: for each entry, x, y, and how far each moves from one entry to the next.
// k: the table's columns and rows, and how many of each there are to a pixel.
INLINE floatv4 remap_map(floatv4 place, Here at, Coefficients k, Table table) {
    const int columns = (int)k[0], rows = (int)k[1], pitch = 4 * columns;
    // Past its edges the table goes on in a straight line.
    const floatv x = clampv(place.x * k[2], -64.0f, k[0] + 64.0f),
                 y = clampv(place.y * k[3], -64.0f, k[1] + 64.0f);
    const intv column = clamp_index(to_intv(x + 0.5f), columns), row = clamp_index(to_intv(y + 0.5f), rows);
    const intv entry = row * pitch + 4 * column;
    floatv2 from = {table_at(table, entry), table_at(table, entry + 1)};
    const floatv2 step = {table_at(table, entry + 2), table_at(table, entry + 3)};

    if (any_lane(x != to_floatv(column) || y != to_floatv(row))) {
        const intv left = clamp_index(to_intv(x), columns - 1), top = clamp_index(to_intv(y), rows - 1);
        const intv first = top * pitch + 4 * left;
        const floatv across = x - to_floatv(left), down = y - to_floatv(top);
        const floatv2 mixed = {table_between(table, first, pitch, across, down),
                               table_between(table, first + 1, pitch, across, down)};
        // Where the table jumps, as at the edge of what it shows, the nearest entry stands.
        const floatv reach = 1.0f + absv(x - to_floatv(column)) + absv(y - to_floatv(row));
        const intv gentle = absv(mixed.x - from.x) <= reach * (step.x + 1.0f) &&
                            absv(mixed.y - from.y) <= reach * (step.y + 1.0f);
        from = (floatv2){gentle ? mixed.x : from.x, gentle ? mixed.y : from.y};
    }
    const floatv entries = maxv(place.z * k[2], place.w * k[3]);
    return (floatv4){from.x, from.y, step.x * entries, step.y * entries};
}

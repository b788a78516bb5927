// Tables that each lane reads at a place of its own.
#include "core/sample.cl"
#include "core/stage.cl"

INLINE floatv table_at(Table table, intv index) {
#define ONE(lane) table[LANE(index, lane)]
    return (floatv)(EACH_LANE(ONE));
#undef ONE
}

// Bilinear, in a table whose entries are four numbers and whose rows are `pitch` numbers.
INLINE floatv table_between(Table table, intv first, int pitch, floatv across, floatv down) {
    return mixv(mixv(table_at(table, first), table_at(table, first + 4), across),
                mixv(table_at(table, first + pitch), table_at(table, first + pitch + 4), across), down);
}

/* What every kernel may use, then the kernel itself, for the target that each_target.h has set. */

#define splat NAMED(splat)
#define load_own NAMED(load_own)
#define store NAMED(store)
#define only_lowest NAMED(only_lowest)
#define shift_up NAMED(shift_up)
#define shift_down NAMED(shift_down)
#define east NAMED(east)
#define west NAMED(west)
#define north NAMED(north)
#define south NAMED(south)
#define plus_around NAMED(plus_around)
#define square_around NAMED(square_around)

#ifdef IS_PAIRED
#include "kernels/paired.h"
#else
HELPER Bits splat(u128 cells) { return (Bits){0} + (Word)cells; }
HELPER Bits only_lowest(Bits b) { return b & -b; }
HELPER Bits shift_up(Bits b, int places) { return b << places; }
HELPER Bits shift_down(Bits b, int places) { return b >> places; }

/* The stones of the positions from `first` on. Lanes past the batch's end hold stale boards. */
HELPER Bits load_own(const Batch *batch, int first) {
#if LANES == 1
    return (Bits)batch->own[first];
#else
    Bits own = {0};
    for (int lane = 0; lane < LANES; lane++) own[lane] = (Word)batch->own[first + lane];
    return own;
#endif
}

HELPER void store(Batch *batch, int first, int feature, Counts counts) {
    __builtin_memcpy(&batch->features[feature][first], &counts, sizeof counts);
}
#endif

/* Steps. `north` can leave the board: mask what it gives. */
HELPER Bits east(const Grid *g, Bits b) { return shift_up(b & splat(g->not_right), 1); }
HELPER Bits west(const Grid *g, Bits b) { return shift_down(b & splat(g->not_left), 1); }
HELPER Bits north(const Grid *g, Bits b) { return shift_up(b, g->width); }
HELPER Bits south(const Grid *g, Bits b) { return shift_down(b, g->width); }

/* The cells with their four neighbours, and with their eight. Both can leave the board. */
HELPER Bits plus_around(const Grid *g, Bits b) {
    return b | east(g, b) | west(g, b) | north(g, b) | south(g, b);
}
HELPER Bits square_around(const Grid *g, Bits b) {
    Bits row = b | east(g, b) | west(g, b);
    return row | north(g, row) | south(g, row);
}

#include KERNEL_SOURCE

#undef splat
#undef load_own
#undef store
#undef only_lowest
#undef shift_up
#undef shift_down
#undef east
#undef west
#undef north
#undef south
#undef plus_around
#undef square_around
#undef TARGET
#undef LANES
#undef IS_WIDE
#undef IS_PAIRED
#undef ATTRIBUTES

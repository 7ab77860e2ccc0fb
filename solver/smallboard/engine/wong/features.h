/* The features of Wong positions. `own` has just moved; the setting is how many drops are left. */

#include "wong/growth.h"

#define race NAMED(race)

/* Both sides spread at the same pace, and a cell that both come to at once goes to neither. */
HELPER void race(const Grid *g, Bits *own, Bits *other, Bits room) {
    for (;;) {
        Bits a = twice_beside(g, *own) & room, b = twice_beside(g, *other) & room;
        if (!any(a | b)) return;
        room &= ~(a | b), *own |= a & ~b, *other |= b & ~a;
    }
}

KERNEL void NAMED(measure)(const Grid *g, Batch *batch) {
    const Bits other = splat(batch->other);
    for (int i = 0; i < batch->size; i += LANES) {
        const Bits own = load_own(batch, i), empty = splat(g->board) & ~(own | other);
        const Bits own_legal = twice_beside(g, own) & empty;
        const Bits other_legal = twice_beside(g, other) & empty;
        const Bits own_near = square_around(g, own) & empty;
        const Bits other_near = square_around(g, other) & empty;
        Bits own_reach = empty, other_reach = empty;
        reach_both(g, own, other, &own_reach, &other_reach);
        Bits own_safe = own_reach & ~other_reach, other_safe = other_reach & ~own_reach;
        reach_both(g, own, other, &own_safe, &other_safe);
        const Bits shared = own_reach & other_reach, disputed = own_legal & other_legal;
        Bits own_won = own, other_won = other;
        race(g, &own_won, &other_won, empty);
        /* The reaches again, if each side walled the other out with the cells only it can play. */
        Bits own_walled = own_reach & (own_legal | ~other_legal);
        Bits other_walled = other_reach & (other_legal | ~own_legal);
        reach_both(g, own, other, &own_walled, &other_walled);
        const Bits other_front = square_around(g, other_walled), own_front = square_around(g, own_walled);

        int f = 0;
        store(batch, i, f++, count(own_safe));
        store(batch, i, f++, count(other_reach));
        store(batch, i, f++, count(own_legal & other_reach));
        store(batch, i, f++, count(other_safe));
        store(batch, i, f++, count(own_reach));
        store(batch, i, f++, count(other_legal & own_reach));
        store(batch, i, f++, count(disputed));
        store(batch, i, f++, count(own_won & empty));
        store(batch, i, f++, count(other_won & empty));
        store(batch, i, f++, count(own_walled));
        store(batch, i, f++, count(other_walled));
        store(batch, i, f++, count(own_legal & shared & other_front & ~other_walled));
        store(batch, i, f++, count(other_legal & shared & own_front & ~own_walled));
        store(batch, i, f++, count(own_legal & other_near & shared));
        store(batch, i, f++, count(other_legal & own_near & shared));
        store(batch, i, f++, count(own_near & shared));
        store(batch, i, f++, count(other_near & shared));
        store(batch, i, f++, count(square_around(g, other_legal) & other_near & own_won & shared));
        store(batch, i, f++, count(square_around(g, own_legal) & own_near & other_won & shared));
        store(batch, i, f++, count(square_around(g, other_won & empty) & own_won & shared));
        store(batch, i, f++, count(square_around(g, own_won & empty) & other_won & shared));
        store(batch, i, f++, count(disputed) & 1);
        store(batch, i, f++, count(shared) & 1);

        /* While stones can still be dropped, mere nearness counts too. */
        Bits own_zone = own, other_zone = other, open = batch->setting ? empty : splat(0);
        while (any(open)) {
            Bits a = square_around(g, own_zone) & open, b = square_around(g, other_zone) & open;
            if (!any(a | b)) break;
            open &= ~(a | b), own_zone |= a & ~b, other_zone |= b & ~a;
        }
        store(batch, i, f++, count(own_zone & empty));
        store(batch, i, f++, count(other_zone & empty));
        store(batch, i, f++, count(own_near & ~other_near));
        store(batch, i, f++, count(other_near & ~own_near));
        store(batch, i, f++, count(own & splat(g->edge)) - count(other & splat(g->edge)));
        store(batch, i, f++, count(own_legal) - count(other_legal));
        store(batch, i, f++, (Counts){0} + batch->setting);
        store(batch, i, f++, (Counts){0} + batch->setting % 2);
    }
}

#undef twice_beside
#undef reach_both
#undef race

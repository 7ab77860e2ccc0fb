/* Splits Wong local games into regions, by the steps in docs/internals/lemmas.md. Bounds rest on this. */
#ifndef IS_WIDE

#include "wong/growth.h"

#define get NAMED(get)
#define put NAMED(put)
#define filled NAMED(filled)
#define needed_for NAMED(needed_for)

HELPER Bits get(const u64 *words) {
    Bits b;
    __builtin_memcpy(&b, words, sizeof b);
    return b;
}

HELPER void put(u64 *words, Bits b) { __builtin_memcpy(words, &b, sizeof b); }

/* Those of the empty `cells` that `stones` could fill, using no others. */
HELPER Bits filled(const Grid *g, Bits stones, Bits cells) {
    for (Bits step = cells; any(step); stones |= step) step = twice_beside(g, stones) & cells & ~stones;
    return stones & cells;
}

/* The `goal` and, repeatedly, the cells in `reach` beside a needed one that is not legal. */
HELPER Bits needed_for(const Grid *g, Bits goal, Bits reach, Bits legal) {
    for (Bits step = goal; any(step); goal |= step) step = square_around(g, step & ~legal) & reach & ~goal;
    return goal;
}

KERNEL void NAMED(split)(const Grid *g, Splits *games) {
    const Bits held = splat(games->held);
    for (int i = 0; i < games->size; i += LANES) {
        const Bits cells = get(games->cells + i), opponent = get(games->opponent + i);
        Bits prover = get(games->prover + i), own = cells, enemy = cells & ~held;
        reach_both(g, prover, opponent, &own, &enemy);
        const Bits contested = (own & enemy) | (cells & held & twice_beside(g, opponent | enemy));
        const Bits opponents = needed_for(g, contested, enemy, twice_beside(g, opponent));
        const Bits needed = needed_for(g, contested & own, own, twice_beside(g, prover));
        const Bits idle = filled(g, prover, own & ~needed), provers = own ^ idle;
        prover |= idle;
        const Bits prover_can = provers & twice_beside(g, prover), prover_waits = provers ^ prover_can;
        const Bits opponent_can = opponents & twice_beside(g, opponent), opponent_waits = opponents ^ opponent_can;
        put(games->prover + i, prover), put(games->idle + i, idle);
        put(games->provers + i, provers), put(games->prover_can + i, prover_can);
        put(games->opponents + i, opponents), put(games->opponent_can + i, opponent_can);
        put(games->prover_near + i, provers & square_around(g, prover));
        put(games->opponent_near + i, opponents & square_around(g, opponent));

        /* A cell that a player cannot play yet is linked to the neighbours that could open it. */
        const Bits opens = opponents & ~held;
        Bits left = provers | opponents;
        int found = 0;
        for (; any(left); found++) {
            Bits region = only_lowest(left);
            for (Bits step = region; any(step); region |= step) {
                step = (square_around(g, step & prover_waits) & provers) |
                       (square_around(g, step & provers) & prover_waits) |
                       (square_around(g, step & opponent_waits) & opens) |
                       (square_around(g, step & opens) & opponent_waits);
                step &= ~region;
            }
            put(games->regions[found] + i, region);
            left ^= region;
        }
        put(games->regions[found] + i, splat(0));
    }
}

#undef get
#undef put
#undef filled
#undef needed_for
#undef twice_beside
#undef reach_both
#endif

/* The bound of the regions, and plain minimax to hold it against. */
#include "probe.c"

enum { KNOWN_BITS = 18, NO_BOUND = -998, NO_VALUE = -999 };

static struct { Word own, other; int width, height, margin; } known[1 << KNOWN_BITS];

/* The margin of `own`, who is to move, in growth. The perft vectors confirm these moves. */
static int minimax(Word own, Word other) {
    size_t at = (own * 0x9e3779b97f4a7c15 + other * 0xc2b2ae3d27d4eb4f) >> (64 - KNOWN_BITS);
    if (known[at].own == own && known[at].other == other && known[at].width == width &&
        known[at].height == height)
        return known[at].margin;
    Set empty = board & ~(own | other), moves = wong_moves(own, empty);
    int best = -cells;
    if (!moves) best = wong_moves(other, empty) ? -minimax(other, own) : count(own) - count(other);
    for (; moves; moves = but_first(moves))
        best = greater(best, -minimax(other, own | (Word)only(first(moves))));
    known[at].own = own, known[at].other = other;
    known[at].width = width, known[at].height = height;
    return known[at].margin = best;
}

int true_margin(Word prover, Word opponent, bool prover_moves) {
    return prover_moves ? minimax(prover, opponent) : -minimax(opponent, prover);
}

/* Whether the rule B accepts the fact, with the held set as its first `length` items. */
bool accepts(Word prover, Word opponent, bool prover_moves, int margin, Word held, int length) {
    Fact fact = {.prover = prover, .opponent = opponent, .prover_moves = prover_moves,
                 .margin = margin};
    return !objection('B', &fact, (const uint8_t *)&held, length);
}

/* The bound of the regions alone, where the rule B would also take any other. */
int bound(Word prover, Word opponent, bool prover_moves, Word held) {
    Fact fact = {.prover = prover, .opponent = opponent, .prover_moves = prover_moves};
    int found;
    if (regions_bound(&fact, held, &found)) return NO_VALUE;
    return found == INT_MIN ? NO_BOUND : found;
}

/* The checker as a library, so that a test can ask it millions of questions about single steps. */
#include "check.c"

void set_rules(int new_game, int new_width, int new_height, int option) {
    memset(byte_images, 0, sizeof byte_images);
    memset(in_line_with, 0, sizeof in_line_with);
    first_column = slots_used = slots_allocated = 0;
    if (memo) munmap(memo, MEMO_BYTES);
    memo = NULL;
    game = new_game, width = new_width, height = new_height, drops = slide = option;
    pools_allowed = game == GANYMEDE && slide == REQUIRED;
    set_up_board();
    set_up_lines();
}

static Fact unpack(const uint8_t *bytes) {
    Encoded encoded = {0}, pool = {0};
    memcpy(encoded, bytes, fact_bytes());
    encoded[2 * set_bytes] &= ~POOLED;
    Fact fact = valid_fact_at(encoded);
    if (bytes[2 * set_bytes] & POOLED)
        fact.pool = valid_pool_at(memcpy(pool, bytes + fact_bytes(), set_bytes), &fact);
    return fact;
}

/* Puts a fact in the next slot, unproven, and gives that slot. */
int assume(const uint8_t *fact, bool is_reply) {
    Encoded encoded;
    memcpy(encoded, fact, fact_bytes());
    encoded[2 * set_bytes] &= ~POOLED;
    store(slots_used, encoded, unpack(fact).pool, is_reply);
    return slots_used - 1;
}

/* Whether the fact follows from all the items together or, where the rule takes one, from any.
 * With `C` for the rule, it is one bound of a claim. */
bool follows(int rule, const uint8_t *bytes, const uint8_t *items, int length) {
    Fact fact = unpack(bytes);
    if (rule == 'A' || rule == 'B') return !objection(rule, &fact, items, length);
    for (int i = 0; i < length; i++)
        if (rule == 'C' ? shows(u32_at(items + 4 * i), &fact)
                        : !objection(rule, &fact, items + 4 * i, 1))
            return true;
    return false;
}

enum { LONGEST_SERIES = 2 };

static void raise_margin(Fact *fact, Set disks, uint8_t *series, int length) {
    while (!objection('B', fact, series, length)) fact->margin++;
    if (game == WONG || length == LONGEST_SERIES) return;
    uint8_t *item = series + 4 * length;
    for (Set starts = disks; starts; starts = but_first(starts))
        for (Set ones = board & ~disks; ones; ones = but_first(ones))
            for (Set others = but_first(ones); others; others = but_first(others)) {
                item[0] = first(ones), item[1] = first(starts), item[2] = first(others);
                Set after = disks;
                if (play_safely(&after, room_of(disks), item))
                    raise_margin(fact, after, series, length + 1);
            }
}

/* The greatest margin that the rule B accepts, with any short series; below every score if none. */
int best_bound(const uint8_t *bytes) {
    Fact fact = unpack(bytes);
    uint8_t series[4 * LONGEST_SERIES] = {0};
    fact.margin = -cells;
    raise_margin(&fact, fact.prover, series, 0);
    return fact.margin - 1;
}

static long wong_perft(Set own, Set other, int depth) {
    if (!depth) return 1;
    Set empty = board & ~(own | other), moves = wong_moves(own, empty);
    long total = !moves && wong_moves(other, empty) ? wong_perft(other, own, depth - 1) : 0;
    for (; moves; moves = but_first(moves))
        total += wong_perft(other, own | only(first(moves)), depth - 1);
    return total;
}

static long ganymede_perft(Set own, Set other, int passes, int depth) {
    if (!depth || passes == 2) return !depth;
    Moves moves;
    list_moves(&moves, &(Fact){.prover = other, .opponent = own});
    long total = moves.pass * ganymede_perft(other, own, passes + 1, depth - 1);
    for (Set rest = moves.placements; rest; rest = but_first(rest))
        total += ganymede_perft(other, own | only(first(rest)), 0, depth - 1);
    for (Set starts = moves.starts; starts; starts = but_first(starts))
        for (Set ones = moves.seen[first(starts)]; ones; ones = but_first(ones))
            for (Set rest = moves.partners[first(starts)][first(ones)]; rest;
                 rest = but_first(rest)) {
                /* The pair is listed once, and is a move for each cell that the slide can end on. */
                Set pair = only(first(ones)) | only(first(rest));
                int ways = count(seen_from(first(starts), pair, board & ~(own | other | pair)));
                Set after = own ^ only(first(starts)) ^ pair;
                total += ways * ganymede_perft(other, after, 0, depth - 1);
            }
    return total;
}

/* The number of move sequences of `depth` moves, with the prover to move. */
int perft(const uint8_t *bytes, int depth) {
    Fact fact = unpack(bytes);
    return game == WONG ? wong_perft(fact.prover, fact.opponent, depth)
                        : ganymede_perft(fact.prover, fact.opponent, fact.passes, depth);
}

/* Wong's Game: its moves, and the bounds that take no held set. */
#pragma once
#include "board.h"

/* The cells that touch two or more of `stones`, along a row, a column or a diagonal. */
static Set touching_two(Set stones) {
    Set left = east(stones), right = west(stones);
    Set one_of_three = left | stones | right;
    Set two_of_three = (left & right) | (stones & (left | right));
    Set above = south(one_of_three), below = north(one_of_three);
    return (left & right) | north(two_of_three) | south(two_of_three) | (above & below) |
           ((left | right) & (above | below));
}

static Set wong_moves(Set stones, Set empty) {
    return count(stones) < drops ? empty : empty & touching_two(stones);
}

/* The cells that `stones` gain by growing within `allowed`, which are empty. */
static Set fill(Set stones, Set allowed) {
    Set gained = 0, more;
    while ((more = touching_two(stones | gained) & allowed) != gained) gained = more;
    return gained;
}

static bool in_growth(const Fact *fact) {
    return count(fact->prover) >= drops && count(fact->opponent) >= drops;
}

/* The rules accept an unfinished placement only if it is in step. Black is the prover here. */
static bool wong_accepts(const Fact *fact) {
    return in_growth(fact) || count(fact->prover) - count(fact->opponent) == !fact->prover_moves;
}

static bool by_reach(const Fact *fact) {
    if (!in_growth(fact)) return false;
    Set empty = empty_cells(fact), their_reach = fill(fact->opponent, empty);
    /* A cell of their reach is shared as soon as the prover can play it. */
    Set safe = fill(fact->prover, empty & ~their_reach);
    int taken = (count(touching_two(fact->prover) & their_reach) + fact->prover_moves) / 2;
    return fact->margin <=
           count(fact->prover | safe) - count(fact->opponent | their_reach) + 2 * taken;
}

static bool by_drops(const Fact *fact) {
    int mover = count(fact->prover_moves ? fact->prover : fact->opponent);
    int other = count(fact->prover_moves ? fact->opponent : fact->prover);
    return mover < drops && (other == mover || other == mover + 1) &&
           fact->margin <= 2 * drops - cells;
}

static bool by_mirror(const Fact *fact) {
    if (fact->prover_moves || fact->margin > 0) return false;
    /* The other symmetries fix a diagonal, or are not their own inverses. */
    return (width % 2 == 0 && image(1, fact->prover) == fact->opponent) ||
           (height % 2 == 0 && image(2, fact->prover) == fact->opponent) ||
           (cells % 2 == 0 && image(3, fact->prover) == fact->opponent);
}

static bool wong_bound(const Fact *fact) {
    return by_reach(fact) || by_drops(fact) || by_mirror(fact);
}

/* Whether `cited` covers the position after one of the prover's moves. */
static bool wong_move(const Fact *fact, const Fact *cited) {
    Set moves = wong_moves(fact->prover, empty_cells(fact));
    if (!moves) return covers_pass(cited, 1, *fact);
    if (!has_state(cited, false, 0)) return false;
    for (int symmetry = 0; symmetry < symmetries; symmetry++) {
        Set change = image(symmetry, cited->prover) ^ fact->prover;
        if (count(change) == 1 && within(change, moves) && stands_for(cited, symmetry, fact))
            return true;
    }
    return false;
}

/* Whether the cited facts cover the position after each of the opponent's moves. */
static bool wong_all_moves(const Fact *fact, const Fact *cited, int citations) {
    Set moves = wong_moves(fact->opponent, empty_cells(fact));
    if (!moves) return covers_pass(cited, citations, *fact);
    bool extra_stones_allowed = count(fact->opponent) + 1 >= drops;
    for (int symmetry = 0; symmetry < symmetries && moves; symmetry++)
        for (int i = 0; i < citations; i++) {
            if (!has_state(&cited[i], true, 0)) continue;
            if (image(symmetry, cited[i].prover) != fact->prover) continue;
            Set stones = image(symmetry, cited[i].opponent), added = stones & ~fact->opponent;
            if (within(fact->opponent, stones) && (extra_stones_allowed || count(added) == 1))
                moves &= ~added;
        }
    return !moves;
}

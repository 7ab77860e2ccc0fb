/* Ganymede: its moves, the guarantee, replies and pools. */
#pragma once
#include "board.h"

/* The cells between two on one line. For any other two it is every bit, so it is never free. */
static Set between[MAX_CELLS][MAX_CELLS];
static Set in_line_with[MAX_CELLS];

static void set_up_lines(void) {
    for (int from = 0; from < cells; from++)
        for (int to = 0; to < cells; to++) {
            int across = to % width - from % width, up = to / width - from / width;
            between[from][to] = ~(Set)0;
            if (from == to || (across && up && abs(across) != abs(up))) continue;
            int step = (to - from) / abs(across ? across : up);
            between[from][to] = 0;
            for (int cell = from + step; cell != to; cell += step) between[from][to] |= only(cell);
            in_line_with[from] |= only(to);
        }
}

/* The cells of `targets` that a disk on `start` sees across `free` cells. */
static Set seen_from(int start, Set targets, Set free) {
    Set seen = 0;
    for (Set rest = targets & in_line_with[start]; rest; rest = but_first(rest))
        if (within(between[start][first(rest)], free)) seen |= rest & -rest;
    return seen;
}

static Set with_edges(Set set) { return set | north(set) | south(set) | east(set) | west(set); }
static Set room_of(Set disks) { return board & ~with_edges(disks); }
static Set open_cells(Set own, Set enemy) { return room_of(enemy) & ~own; }

/* The most cells of one group that can have disks, if only `loose` cells of `pool` have them. */
static inline int largest_group_with(Set set, Set pool, int loose) {
    int largest = 0;
    while (count(set) > largest) {
        Set group = set & -set, grown;
        while ((grown = with_edges(group) & set) != group) group = grown;
        largest = greater(largest, lesser(count(group), count(group & ~pool) + loose));
        set &= ~group;
    }
    return largest;
}

static int largest_group(Set set) { return largest_group_with(set, 0, 0); }

/* Whether a disk may be placed on `cell`, which is open, with no slide. */
static bool may_only_place(Set own, Set enemy, int cell) {
    if (!own || slide == OPTIONAL) return true;
    if (slide == REQUIRED) return false;
    Set open = open_cells(own, enemy) & ~only(cell), free = board & ~(own | enemy | only(cell));
    for (Set rest = own; rest; rest = but_first(rest))
        if (seen_from(first(rest), open, free)) return false;
    return true;
}

/* Whether a placement and a slide, to `open` cells and across `free` ones, turn `own` into `after`.
 * By the lemma "each pair once", it is enough that the disk sees either new cell. */
static bool slides_to(Set own, Set after, Set open, Set free) {
    Set start = own & ~after, added = after & ~own;
    return count(start) == 1 && count(added) == 2 && within(added, open) &&
           seen_from(first(start), added, free);
}

enum { MOVE, BRANCH };       /* the fourth byte of an item */
enum { BROKEN = INT16_MIN }; /* less than any margin: the guarantee of a plan against the rules */

/* Plays a move on the prover's disks, if it is legal with the opponent anywhere in `may_hold`. */
static bool play_safely(Set *disks, Set may_hold, const uint8_t *item) {
    if (item[0] >= cells || item[1] >= cells || item[2] >= cells) return false;
    Set before = *disks;
    *disks = (before & ~only(item[1])) | only(item[0]) | only(item[2]);
    return slides_to(before, *disks, room_of(may_hold), board & ~(before | may_hold));
}

/* The opponent is within `may_hold` at the plan's first move, and starts without any cell outside
 * `held`. Each branch adds a disk before its own branches, so the depth is at most the cells. */
static int guarantee(Set disks, Set may_hold, Set held, const uint8_t *item, const uint8_t *end) {
    for (; item < end && item[3] == MOVE; item += 4, may_hold = room_of(disks))
        if (!play_safely(&disks, may_hold, item)) return BROKEN;
    Set room = room_of(disks), branched = 0;
    int least = cells;
    while (item < end) {
        const uint8_t *plan = item + 4;
        int cell = item[0], bytes = 4 * (item[1] | item[2] << 8);
        if (item[3] != BRANCH || cell >= cells) return BROKEN;
        if (!bytes || bytes > end - plan || plan[3] != MOVE) return BROKEN;
        branched |= only(cell);
        item = plan + bytes;
        least = lesser(least, guarantee(disks, room & ~only(cell), room & ~only(cell), plan, item));
    }
    Set rest = room & ~branched, safe = room_of(room);
    int most = largest_group(room);
    bool one_less = slide == REQUIRED && most >= 2 && !within(room, held) && count(rest) == most &&
                    (!branched || (largest_group(rest) == most && largest_group(branched) < most));
    int own = largest_group(slide == OPTIONAL ? safe : disks);
    if (slide == IF_ABLE && count(room) == most && count(safe & ~disks) == 1)
        own += largest_group(safe) > own; /* the lemma "the last cell" */
    return lesser(least, own - (most - one_less));
}

static bool ganymede_bound(const Fact *fact, const uint8_t *plan, int length) {
    Set disks = fact->prover;
    int sure = guarantee(disks, room_of(disks), fact->opponent, plan, plan + 4 * length);
    if (sure == BROKEN) return false;
    if (fact->passes == 0) return fact->margin <= sure;
    int loose = count(fact->opponent & fact->pool);
    int theirs = largest_group_with(fact->opponent | fact->pool, fact->pool, loose);
    int present = largest_group(disks) - theirs;
    if (fact->passes == 2) return fact->margin <= present;
    if (fact->prover_moves) return fact->margin <= sure || fact->margin <= present;
    return fact->margin <= lesser(sure, present);
}

/* Whether `cited` covers the position after a move of the prover's that every member allows. */
static bool ganymede_move(const Fact *fact, const Fact *cited) {
    if (!has_state(cited, false, 0)) return covers_pass(cited, 1, *fact);
    Set own = fact->prover, enemy = fact->opponent | fact->pool, open = open_cells(own, enemy);
    for (int symmetry = 0; symmetry < symmetries; symmetry++) {
        if (!stands_for(cited, symmetry, fact)) continue;
        Set after = image(symmetry, cited->prover), change = after ^ own;
        if (slides_to(own, after, open, board & ~(own | enemy))) return true;
        if (count(change) == 1 && within(change, open) && may_only_place(own, enemy, first(change)))
            return true;
    }
    return false;
}

/* The possible moves that no cited fact has dealt with yet. A slide from `start` is listed under
 * one of its two new cells, `seen[start]`, and the other is in `partners[start][that cell]`. */
typedef struct {
    bool pass;
    Set placements, starts, seen[MAX_CELLS], partners[MAX_CELLS][MAX_CELLS];
} Moves;

static void keep_partners(Moves *moves, int start, int cell, Set kept) {
    if (moves->partners[start][cell] &= kept) return;
    if (!(moves->seen[start] &= ~only(cell))) moves->starts &= ~only(start);
}

/* The `open` cells that a slide from one of `starts` may end on. The pool's cells are all alike. */
static inline Set slide_ends(const Fact *fact, Set starts, Set open) {
    Set pool = fact->pool, seen = 0;
    for (; starts; starts = but_first(starts))
        seen |= seen_from(first(starts), open | pool, empty_cells(fact) | pool);
    return open & (seen & pool ? seen | pool : seen);
}

static void list_moves(Moves *moves, const Fact *fact) {
    Set own = fact->opponent, open = open_cells(own, fact->prover);
    Set from_pool = slide_ends(fact, fact->pool, open);
    moves->pass = true;
    moves->placements = moves->starts = 0;
    for (Set rest = open; rest; rest = but_first(rest))
        if (may_only_place(own, fact->prover, first(rest))) moves->placements |= rest & -rest;
    for (Set disks = own; disks; disks = but_first(disks)) {
        int start = first(disks);
        Set disk = disks & -disks, others = open;
        Set ends = disk & fact->pool ? from_pool : slide_ends(fact, disk, open);
        moves->seen[start] = 0;
        for (Set rest = ends; rest; rest = but_first(rest)) {
            if (!(others &= ~(rest & -rest))) break;
            moves->partners[start][first(rest)] = others;
            moves->seen[start] |= rest & -rest;
            moves->starts |= disk;
        }
    }
}

/* Strikes off the moves that an image of `cited` covers, by the lemma "the moves covered". */
static void strike_covered(Moves *moves, const Fact *fact, const Fact *cited, int symmetry) {
    Set own = fact->opponent, after = image(symmetry, cited->opponent);
    Set pool = image(symmetry, cited->pool), gone = own & ~after & ~pool;
    Set needed = after & ~own & ~pool, allowed = needed | pool, starts = gone ? gone : pool;
    if (!within(fact->pool, pool)) starts &= ~fact->pool, needed |= fact->pool & ~own;
    if (count(after) != count(own) + 1 || but_first(gone) || !within(needed, allowed)) return;
    if (!gone) moves->placements &= ~allowed;
    for (starts &= moves->starts; starts; starts = but_first(starts))
        for (Set rest = moves->seen[first(starts)] & allowed; rest; rest = but_first(rest)) {
            Set other = needed & ~(rest & -rest);
            if (but_first(other)) continue;
            keep_partners(moves, first(starts), first(rest), other ? ~other : ~allowed);
        }
}

/* Strikes off every placement and slide that leaves the opponent no disk on `needed`. */
static void strike_moves_outside(Moves *moves, Set own, Set needed) {
    Set in_the_way = own & needed;
    if (!in_the_way) moves->placements &= needed;
    for (Set starts = moves->starts; starts; starts = but_first(starts)) {
        if (!within(in_the_way, starts & -starts)) continue;
        for (Set rest = moves->seen[first(starts)] & ~needed; rest; rest = but_first(rest))
            keep_partners(moves, first(starts), first(rest), needed);
    }
}

/* Strikes off the moves after which the prover can slide to the disks `reply`. */
static void strike_answered(Moves *moves, const Fact *fact, Set reply) {
    Set start = fact->prover & ~reply, added = reply & ~fact->prover;
    if (count(start) != 1 || count(added) != 2) return;
    /* Where the reply is legal the opponent is inside its room, so a count tells if it is full. */
    int vacant = count(room_of(reply)) - count(fact->opponent);
    Set ends = seen_from(first(start), added, board & ~fact->prover);
    for (; ends; ends = but_first(ends)) {
        Set needed = with_edges(added) | between[first(start)][first(ends)];
        if (needed & fact->pool) continue;
        if (vacant > 0 && fact->passes == 0 && !(fact->opponent & needed)) moves->pass = false;
        if (vacant > 1) strike_moves_outside(moves, fact->opponent, needed);
    }
}

/* Whether the cited facts cover or answer the position after each possible move. */
static bool ganymede_all_moves(const Fact *fact, const Fact *cited, int citations) {
    static Moves moves;
    list_moves(&moves, fact);
    for (int i = 0; i < citations; i++)
        if (cited[i].is_reply) strike_answered(&moves, fact, cited[i].prover);
    if (moves.pass && !covers_pass(cited, citations, *fact)) return false;
    for (int symmetry = 0; symmetry < symmetries && (moves.placements | moves.starts); symmetry++)
        for (int i = 0; i < citations; i++)
            if (has_state(&cited[i], true, 0) && image(symmetry, cited[i].prover) == fact->prover)
                strike_covered(&moves, fact, &cited[i], symmetry);
    return !(moves.placements | moves.starts);
}

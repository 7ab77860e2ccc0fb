/* Wong's Game: the bound that the regions of a board give, with a held set. */
#pragma once
#include <limits.h>
#include <sys/mman.h>

#include "input.h"

/* A Set of a board of at most 64 cells. Most of a long proof is spent here, so it is one word. */
typedef uint64_t Word;

enum { WORD_CELLS = 64, MAX_REGION = 12, TAXES = 4, MEMO_BITS = 20 };

/* Minus and plus infinity. Any other value of a region is from -3 to twice its cells. */
enum { LOST = INT8_MIN, UNOPPOSED = INT8_MAX };

static int plus(int one, int other) { return lesser(one, other) == LOST ? LOST : one + other; }
static Word lowest(Word set) { return set & -set; }
static int worth(Word set, Word held) { return 2 * __builtin_popcountll(set & ~held); }

/* `set` and the cells that touch it. This and `near_two` may give cells above the board, so every
 * use of them is masked. */
static inline Word near(Word set) {
    Word row = set | (set & ~(Word)last_column) << 1 | (set & ~(Word)first_column) >> 1;
    return row | row << width | row >> width;
}

/* This and `gains` are `touching_two` and `fill` of wong.h, for a Word. */
static inline Word near_two(Word stones) {
    Word left = (stones & ~(Word)last_column) << 1, right = (stones & ~(Word)first_column) >> 1;
    Word one_of_three = left | stones | right;
    Word two_of_three = (left & right) | (stones & (left | right));
    Word above = one_of_three >> width, below = one_of_three << width;
    return (left & right) | two_of_three << width | two_of_three >> width | (above & below) |
           ((left | right) & (above | below));
}

static inline Word gains(Word stones, Word allowed) {
    Word gained = 0, more;
    while ((more = near_two(stones | gained) & allowed) != gained) gained = more;
    return gained;
}

/* Adds to `set`, again and again, each cell of `reach` beside one of it that is not `playable`. */
static inline Word with_openers(Word set, Word playable, Word reach) {
    for (Word more; (more = near(set & ~playable) & reach & ~set);) set |= more;
    return set;
}

/* A player's cells, and those of them that touch at least one, and two, of that player's stones. */
typedef struct { Word cells, touched, playable; } Share;

/* One region or several. By the lemma "the key is enough", their values depend on nothing else. */
typedef struct { Share prover, opponent; Word held; } Area;

typedef struct { int8_t move[TAXES], wall[TAXES]; } RegionValues;
typedef struct { int first[TAXES], second[TAXES]; bool too_large; } GameValues;

static Share share_in(Share share, Word set) {
    return (Share){share.cells & set, share.touched & set, share.playable & set};
}

static inline Share share_of(Word stones, Word set) {
    return (Share){set, near(stones) & set, near_two(stones) & set};
}

/* The region that has the cell `region`. */
static inline Word linked_to(Word region, const Area *all) {
    Word own = all->prover.cells, own_shut = own & ~all->prover.playable;
    Word open = all->opponent.cells & ~all->held;
    Word shut = all->opponent.cells & ~all->opponent.playable;
    for (Word before = 0; region != before;) {
        before = region;
        region |= (near(region & own_shut) & own) | (near(region & own) & own_shut) |
                  (near(region & shut) & open) | (near(region & open) & shut);
    }
    return region;
}

static RegionValues recall(Word prover, Word opponent, const Area *region);

/* A step of a few bytes can ask for 200,000 local games, so their number is held to the input's
 * length. The solver's need less than two a byte, and some to spare until the memo is warm. */
enum { SPARE_BYTES = 1 << 17 };
static double games_per_byte = 64;
static uint64_t games_split;

/* Splits the local game on the empty cells `set`, and adds up its regions. */
static GameValues local_game(Word prover, Word opponent, Word set, Word held) {
    games_split++;
    Word own = gains(prover, set), enemy = gains(opponent, set & ~held);
    Word contested = (own & enemy) | (set & held & near_two(opponent | enemy));
    Word theirs = with_openers(contested, near_two(opponent), enemy);
    Word needed = with_openers(contested & own, near_two(prover), own);
    Word idle = gains(prover, own & ~needed);
    prover |= idle, own &= ~idle;
    Area all = {share_of(prover, own), share_of(opponent, theirs), held};

    GameValues sum = {0};
    for (int tax = 0; tax < TAXES; tax++) sum.first[tax] = sum.second[tax] = worth(idle, held);
    for (Word rest = own | theirs, part; rest; rest &= ~part) {
        part = linked_to(lowest(rest), &all);
        if (__builtin_popcountll(part) > MAX_REGION) return (GameValues){.too_large = true};
        Area region = {share_in(all.prover, part), share_in(all.opponent, part), held & part};
        RegionValues values = recall(prover, opponent, &region);
        /* The one move is in an earlier region or in this. No wall is taken back out of a sum,
         * which could not be done with one that is LOST. */
        for (int tax = 0; tax < TAXES; tax++) {
            sum.first[tax] = greater(plus(sum.first[tax], values.wall[tax]),
                                     plus(sum.second[tax], values.move[tax]));
            sum.second[tax] = plus(sum.second[tax], values.wall[tax]);
        }
    }
    return sum;
}

static RegionValues play_out(Word prover, Word opponent, const Area *region) {
    Word set = region->prover.cells | region->opponent.cells, held = region->held;
    Word options = region->prover.playable, threats = region->opponent.playable;
    Word urgent = options & region->opponent.cells & near_two(opponent | threats);
    int move[TAXES], threat[TAXES];
    for (int tax = 0; tax < TAXES; tax++)
        move[tax] = LOST, threat[tax] = threats & held ? LOST : UNOPPOSED;

    for (Word rest = urgent ? urgent : options, cell; (cell = lowest(rest)); rest ^= cell) {
        GameValues after = local_game(prover | cell, opponent, set ^ cell, held);
        for (int tax = 0; tax < TAXES; tax++)
            move[tax] = greater(move[tax], plus(after.second[tax], worth(cell, held) - tax));
    }
    for (Word rest = threats & held ? 0 : threats, cell; (cell = lowest(rest)); rest ^= cell) {
        GameValues after = local_game(prover, opponent | cell, set ^ cell, held);
        for (int tax = 0; tax < TAXES; tax++)
            threat[tax] = lesser(threat[tax], plus(after.first[tax], tax));
    }
    RegionValues values;
    for (int tax = 0, wall = 0; tax < TAXES; tax++) {
        wall = lesser(threat[tax], greater(move[tax], wall));
        values.move[tax] = (int8_t)move[tax], values.wall[tax] = (int8_t)wall;
    }
    return values;
}

/* The regions met lately, a cache line each. An unused entry has no cells, and so matches none. */
static struct { Area region; RegionValues values; } *memo;
static const size_t MEMO_BYTES = sizeof *memo << MEMO_BITS;

static void set_up_memo(void) {
    memo = mmap(NULL, MEMO_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memo == MAP_FAILED) stop(UNABLE, "there is no memory left for the regions");
#ifdef MADV_HUGEPAGE
    madvise(memo, MEMO_BYTES, MADV_HUGEPAGE);
#endif
}

static Word mix(Word hash, Word set) {
    return ((hash << 32 | hash >> 32) ^ set) * 0x9e3779b97f4a7c15;
}

static Word hash_of(Share share) {
    return mix(mix(mix(0, share.cells), share.touched), share.playable);
}

/* The hash only picks the entry: the whole region is compared. */
static RegionValues recall(Word prover, Word opponent, const Area *region) {
    Word hash = mix(mix(hash_of(region->prover), region->held), hash_of(region->opponent));
    size_t at = hash >> (64 - MEMO_BITS);
    if (memcmp(&memo[at].region, region, sizeof *region)) {
        RegionValues values = play_out(prover, opponent, region); /* which may use this entry */
        memo[at].region = *region, memo[at].values = values;
    }
    return memo[at].values;
}

/* Why the held set is refused, or NULL with the margin that the prover is sure of, if any, in
 * `bound`. The position must be in growth. */
static const char *regions_bound(const Fact *fact, Word held, int *bound) {
    if (cells > WORD_CELLS) return "a held set needs a board of at most 64 cells";
    if (!within(held, empty_cells(fact))) return "a held cell is not an empty cell of the board";
    if (!memo) set_up_memo();
    Word prover = (Word)fact->prover, opponent = (Word)fact->opponent;
    Word open = (Word)empty_cells(fact) & ~held;
    Word set = open | (held & (near(open) | near_two(opponent)));
    if (games_split > games_per_byte * (double)(input.earlier + input.taken + SPARE_BYTES))
        stop(UNABLE, "the proof needs far more work than its length warrants: raise --work");
    GameValues values = local_game(prover, opponent, set, held);
    if (values.too_large) return "a region has more than 12 cells";
    int value = LOST;
    for (int tax = 0; tax < TAXES; tax++) {
        int taxed = fact->prover_moves ? values.first[tax] : plus(values.second[tax], -tax);
        value = greater(value, taxed);
    }
    /* Any other value is 0 or more, as it is at a tax of 0, so the division rounds up. */
    int points = __builtin_popcountll(prover | gains(prover, held)) + (value + 1) / 2;
    *bound = value == LOST ? INT_MIN : 2 * points - cells;
    return NULL;
}

/* Sets of cells, the symmetries of the board, and facts. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* Cell `row * width + column` is that bit. */
typedef unsigned __int128 Set;

enum { MAX_SIDE = 9, MAX_CELLS = MAX_SIDE * MAX_SIDE, MAX_SET_BYTES = (MAX_CELLS + 7) / 8 };
enum { WONG, GANYMEDE };
enum { REQUIRED, IF_ABLE, OPTIONAL };

/* The prover is sure of `margin` in this position, however the opponent's disks in `pool` are
 * arranged within it. A fact with no pool has the empty set there. */
typedef struct {
    Set prover, opponent, pool;
    int passes, margin;
    bool prover_moves;
    bool is_reply; /* derived by a bound, with the opponent to move and no pass made */
} Fact;

/* The rules in force. The header sets them, once. */
static int game, drops, slide, width, height, cells, set_bytes, symmetries;
static Set board, first_column, last_column, encodable; /* the last is every bit of `set_bytes` */
static Set byte_images[8][MAX_SET_BYTES][256];

static int lesser(int one, int other) { return one < other ? one : other; }
static int greater(int one, int other) { return one > other ? one : other; }
static Set only(int cell) { return (Set)1 << cell; }
static bool within(Set part, Set whole) { return !(part & ~whole); }

static int count(Set set) {
    return __builtin_popcountll((uint64_t)set) + __builtin_popcountll((uint64_t)(set >> 64));
}

/* The lowest cell of a set that is not empty. */
static int first(Set set) {
    uint64_t low = (uint64_t)set;
    return low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

static Set but_first(Set set) { return set & (set - 1); }

/* The mask changes nothing, but shows the compiler that the shift is less than a word. */
static Set north(Set set) { return set << (width & 15) & board; }
static Set south(Set set) { return set >> (width & 15); }
static Set east(Set set) { return (set & ~last_column) << 1; }
static Set west(Set set) { return (set & ~first_column) >> 1; }

/* Symmetry 0 is the identity, 1 and 2 reflect, 3 is the half-turn, and the rest need a square. */
static int cell_image(int symmetry, int cell) {
    int column = cell % width, row = cell / width;
    if (symmetry & 1) column = width - 1 - column;
    if (symmetry & 2) row = height - 1 - row;
    return symmetry & 4 ? column * width + row : row * width + column;
}

static Set image(int symmetry, Set set) {
    if (!symmetry) return set;
    Set result = 0;
    for (int byte = 0; set; byte++, set >>= 8) result |= byte_images[symmetry][byte][set & 255];
    return result;
}

static void set_up_board(void) {
    cells = width * height;
    set_bytes = (cells + 7) / 8;
    board = only(cells) - 1;
    encodable = only(8 * set_bytes) - 1;
    for (int row = 0; row < height; row++) first_column |= only(row * width);
    last_column = first_column << (width - 1);
    symmetries = width == height ? 8 : 4;
    for (int symmetry = 0; symmetry < symmetries; symmetry++)
        for (int cell = 0; cell < cells; cell++)
            for (int bits = 0; bits < 256; bits++)
                if (bits >> cell % 8 & 1)
                    byte_images[symmetry][cell / 8][bits] |= only(cell_image(symmetry, cell));
}

static Set empty_cells(const Fact *fact) { return board & ~(fact->prover | fact->opponent); }

static bool has_state(const Fact *fact, bool prover_moves, int passes) {
    return fact->prover_moves == prover_moves && fact->passes == passes;
}

/* Whether the opponent's stones in an image of `cited` stand for those of each member of `fact`. */
static inline bool stands_for(const Fact *cited, int symmetry, const Fact *fact) {
    Set stated = image(symmetry, cited->opponent), real = fact->opponent;
    if (game == WONG) return stated == real || (within(real, stated) && count(real) >= drops);
    return within((stated ^ real) | fact->pool, image(symmetry, cited->pool)) &&
           count(stated) == count(real);
}

/* Whether the margin of `cited` holds in each member of `fact`. */
static bool covers(const Fact *cited, const Fact *fact) {
    if (!has_state(cited, fact->prover_moves, fact->passes)) return false;
    for (int symmetry = 0; symmetry < symmetries; symmetry++)
        if (image(symmetry, cited->prover) == fact->prover && stands_for(cited, symmetry, fact))
            return true;
    return false;
}

/* Whether one of the cited facts covers the position after a pass. */
static bool covers_pass(const Fact *cited, int citations, Fact fact) {
    fact.prover_moves = !fact.prover_moves;
    fact.passes += game == GANYMEDE;
    for (int i = 0; i < citations; i++)
        if (covers(&cited[i], &fact)) return true;
    return false;
}

/* What the Cython modules and the kernels share. */
#ifndef SMALLBOARD_TYPES_H
#define SMALLBOARD_TYPES_H

#include <stdint.h>

typedef uint64_t u64;
typedef unsigned __int128 u128;

enum { BATCH = 8, FEATURES = 32, MOST_REGIONS = 64 };

/* Cell (column, row) is bit row * width + column. */
typedef struct {
    u128 board, not_left, not_right, edge;
    int width, height, cells;
} Grid;

/* Up to BATCH positions that differ only in the stones of the side that has just moved. */
typedef struct {
    u128 own[BATCH], other;
    u128 before; /* that side's stones before its move */
    uint32_t codes[BATCH];
    int size;
    int setting; /* one number that the game chooses to tell its kernel */
    int lead;    /* the points that the features leave out, for the side that has just moved */
    u64 features[FEATURES][BATCH]; /* the last is the size of the board */
    int32_t outputs[BATCH][2];
} Batch;

/* Fills in a batch's features. */
typedef void (*Measure)(const Grid *, Batch *);

/* Up to BATCH local games of Wong's Game, on a board of up to 64 cells: see regions.pyx. */
typedef struct {
    int size;
    u64 held;
    u64 prover[BATCH], opponent[BATCH], cells[BATCH]; /* past `size`, the cells must be 0 */
    /* The kernel fills in the rest, and adds the idle cells to the prover's stones. */
    u64 idle[BATCH];
    /* Each player's cells; those beside a stone of theirs; and those that they can play. */
    u64 provers[BATCH], prover_near[BATCH], prover_can[BATCH];
    u64 opponents[BATCH], opponent_near[BATCH], opponent_can[BATCH];
    u64 regions[MOST_REGIONS + 1][BATCH]; /* each game's end with a 0 */
} Splits;

/* The order of the lists that EACH_TARGET makes. */
enum { TARGET_WIDE, TARGET_PORTABLE, TARGET_AVX2, TARGET_AVX512, TARGET_WIDE_AVX2 };

#ifdef __x86_64__
#define EACH_TARGET(name) {name##_wide, name##_portable, name##_avx2, name##_avx512, name##_wide_avx2}
#define EACH_NARROW_TARGET(name) {0, name##_portable, name##_avx2, name##_avx512}
static inline int best_target(void) {
    if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512bw"))
        return TARGET_AVX512;
    return __builtin_cpu_supports("avx2") ? TARGET_AVX2 : TARGET_PORTABLE;
}
#else
#define EACH_TARGET(name) {name##_wide, name##_portable}
#define EACH_NARROW_TARGET(name) {0, name##_portable}
static inline int best_target(void) { return TARGET_PORTABLE; }
#endif

#endif

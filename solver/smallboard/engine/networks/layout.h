/* The layout of a file of weights: a small network and then a large one, in 16-bit integers. */
#ifndef SMALLBOARD_LAYOUT_H
#define SMALLBOARD_LAYOUT_H

#include "kernels/types.h"

enum { SMALL_UNITS = 32, SMALL_HEAD = 16, LARGE_UNITS = 128, LARGE_HEAD = 32 };

/* The first layer's rows, after its bias. A plane has one for each cell of a 9x9 board, and a row of
 * zeros for no cell. */
enum {
    PLANE = 9 * 9 + 1,
    COUNT_ROWS = 1,
    OWN_ROWS = COUNT_ROWS + FEATURES,
    OTHER_ROWS = OWN_ROWS + PLANE,
    FILLED_ROWS = OTHER_ROWS + PLANE,
    LEFT_ROWS = FILLED_ROWS + PLANE,
    ROWS = LEFT_ROWS + PLANE,
};

/* A head's two last inputs, and how far its sums and its outputs are shifted down. */
enum { HEAD_ONE = 4096, TARGET_UNIT = 128, HEAD_SHIFT = 12, OUTPUT_SHIFT = 12 };

/* A head has its weights by pairs of inputs, those of its two outputs, and their biases, padded. */
enum { BIASES = 32 };
#define HEAD_WEIGHTS(units, head_units) (((units) + 2) * (head_units) + 4 * (head_units) + BIASES)
#define NETWORK_WEIGHTS(units, head_units) (ROWS * (units) + 2 * HEAD_WEIGHTS(units, head_units))

enum { FILE_WEIGHTS = NETWORK_WEIGHTS(SMALL_UNITS, SMALL_HEAD) + NETWORK_WEIGHTS(LARGE_UNITS, LARGE_HEAD) };

typedef void (*Run)(const int16_t *weights, const uint8_t *places, Batch *, int head, int target);

#endif

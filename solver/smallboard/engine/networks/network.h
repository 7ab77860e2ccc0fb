/* Runs a network on each position of a batch. It is all integers, which wrap round alike on every
 * CPU path, so all paths give the same values. solver/training/export.py writes the weights.
 *
 * The first layer adds up rows of weights: a bias, one for each count, and one for each stone and
 * each cell of the move. A head is a second layer over that and the target, with two outputs.
 */

enum { NAMED(PER_VECTOR) = sizeof(Units) / sizeof(int16_t) };
#define PER_VECTOR NAMED(PER_VECTOR)
#define add_row NAMED(add_row)
#define add_stones NAMED(add_stones)
#define run_head NAMED(run_head)
#define run NAMED(run)

HELPER void add_row(Units *sum, const int16_t *weights, int row, int units) {
    for (int v = 0; v < units / PER_VECTOR; v++) sum[v] += ((const Units *)(weights + row * units))[v];
}

HELPER void add_stones(Units *sum, const int16_t *weights, int plane, const uint8_t *places,
                       u128 stones, int units) {
    for (int half = 0; half < 2; half++)
        for (u64 left = stones >> 64 * half; left; left &= left - 1)
            add_row(sum, weights, plane + places[64 * half + __builtin_ctzll(left)], units);
}

/* `inputs` are the first layer's units, then the constant and the target. */
HELPER void run_head(const int16_t *head, const int16_t *inputs, int units, int head_units,
                     int32_t *outputs) {
    enum { MOST_VECTORS = 2 * LARGE_HEAD / PER_VECTOR };
    const int vectors = 2 * head_units / PER_VECTOR;
    Sums sums[MOST_VECTORS] = {0}, first = {0}, second = {0};
#pragma GCC unroll 4
    for (int pair = 0; pair <= units / 2; pair++, head += 2 * head_units) {
        uint32_t both;
        __builtin_memcpy(&both, inputs + 2 * pair, sizeof both);
        for (int v = 0; v < vectors; v++)
            sums[v] += pair_products((Units)((Sums){0} + both), ((const Units *)head)[v]);
    }
    /* Each output's weights have zeros between them, to pair with the high halves of the sums. */
    for (int v = 0; v < vectors; v++) {
        SignedSums sum = (SignedSums)sums[v];
        Units active = (Units)((sum > 0) & (sum >> HEAD_SHIFT));
        first += pair_products(active, ((const Units *)head)[v]);
        second += pair_products(active, ((const Units *)head)[vectors + v]);
    }
    uint32_t totals[2] = {0};
    for (int lane = 0; lane < PER_VECTOR / 2; lane++) totals[0] += first[lane], totals[1] += second[lane];
    for (int o = 0; o < 2; o++) outputs[o] = ((int32_t)totals[o] >> OUTPUT_SHIFT) + head[4 * head_units + o];
}

HELPER void run(const int16_t *weights, const uint8_t *places, Batch *batch, int head, int target,
                int units, int head_units) {
    const int vectors = units / PER_VECTOR;
    const int16_t *head_weights = weights + ROWS * units + head * HEAD_WEIGHTS(units, head_units);
    Units parent[LARGE_UNITS / PER_VECTOR], sum[LARGE_UNITS / PER_VECTOR];
    _Alignas(Units) int16_t inputs[LARGE_UNITS + 2];
    inputs[units] = HEAD_ONE, inputs[units + 1] = target * TARGET_UNIT;

    for (int v = 0; v < vectors; v++) parent[v] = ((const Units *)weights)[v];
    add_stones(parent, weights, OWN_ROWS, places, batch->before, units);
    add_stones(parent, weights, OTHER_ROWS, places, batch->other, units);
    for (int i = 0; i < batch->size; i++) {
        const uint32_t code = batch->codes[i];
        for (int v = 0; v < vectors; v++) sum[v] = parent[v];
        add_row(sum, weights, FILLED_ROWS + places[code & 255], units);
        add_row(sum, weights, FILLED_ROWS + places[code >> 16], units);
        add_row(sum, weights, LEFT_ROWS + places[code >> 8 & 255], units);
#pragma GCC unroll 4
        for (int f = 0; f < FEATURES; f++)
            for (int v = 0; v < vectors; v++)
                sum[v] += (uint16_t)batch->features[f][i] * ((const Units *)(weights + (COUNT_ROWS + f) * units))[v];
        for (int v = 0; v < vectors; v++) {
            Units active = sum[v] & (Units)((SignedUnits)sum[v] > 0);
            __builtin_memcpy(inputs + v * PER_VECTOR, &active, sizeof active);
        }
        run_head(head_weights, inputs, units, head_units, batch->outputs[i]);
    }
}

KERNEL void NAMED(run_small)(const int16_t *weights, const uint8_t *places, Batch *batch, int head,
                             int target) {
    run(weights, places, batch, head, target, SMALL_UNITS, SMALL_HEAD);
}

KERNEL void NAMED(run_large)(const int16_t *weights, const uint8_t *places, Batch *batch, int head,
                             int target) {
    run(weights + NETWORK_WEIGHTS(SMALL_UNITS, SMALL_HEAD), places, batch, head, target, LARGE_UNITS,
        LARGE_HEAD);
}

#undef PER_VECTOR
#undef add_row
#undef add_stones
#undef run_head
#undef run

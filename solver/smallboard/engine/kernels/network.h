/* Runs the network on each position of a batch. The compiler turns the inner loops into vectors. */

/* Were it inlined, the compiler would copy all the weights to the stack on every call. */
KERNEL __attribute__((noinline)) int32_t NAMED(value)(const Weights *weights, const Batch *batch,
                                                      int position, int16_t target) {
    int16_t hidden[HIDDEN];
    for (int h = 0; h < HIDDEN; h++) hidden[h] = weights->bias[h] + target * weights->target[h];
#pragma GCC unroll 32
    for (int f = 0; f < FEATURES; f++) {
        int16_t feature = (int16_t)batch->features[f][position];
#pragma GCC unroll 1
        for (int h = 0; h < HIDDEN; h++) hidden[h] += feature * weights->input[f][h];
    }
    int32_t sum = 0;
#pragma GCC unroll 1
    for (int h = 0; h < HIDDEN; h++) {
        int16_t active = hidden[h] > 0 ? hidden[h] : 0;
        sum += active * weights->output[h];
    }
    return (sum >> 8) + weights->offset;
}

KERNEL void NAMED(evaluate)(const Weights *weights, Batch *batch, int target) {
    for (int i = 0; i < batch->size; i++) batch->values[i] = NAMED(value)(weights, batch, i, target);
}

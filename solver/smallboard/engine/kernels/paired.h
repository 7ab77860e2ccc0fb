/* one_target.h's primitives for AVX2 vectors of two 128-bit boards, each in a pair of words.
 * A count stands in both words of its pair, so that a comparison gives a mask of the whole board.
 */

HELPER Bits from_low_words(Bits b) { return (Bits)_mm256_bslli_epi128((__m256i)b, 8); }
HELPER Bits from_high_words(Bits b) { return (Bits)_mm256_bsrli_epi128((__m256i)b, 8); }

HELPER Bits splat(u128 cells) { return (Bits){cells, cells >> 64, cells, cells >> 64}; }
HELPER Bits only_lowest(Bits b) { return b & -b & (Bits)(from_low_words(b) == 0); }

/* By 1 to 63 places. */
HELPER Bits shift_up(Bits b, int places) { return b << places | from_low_words(b) >> (64 - places); }
HELPER Bits shift_down(Bits b, int places) { return b >> places | from_high_words(b) << (64 - places); }

HELPER Bits load_own(const Batch *batch, int first) {
    return (Bits)_mm256_loadu_si256((const __m256i *)&batch->own[first]);
}

HELPER void store(Batch *batch, int first, int feature, Counts counts) {
    batch->features[feature][first] = counts[0], batch->features[feature][first + 1] = counts[2];
}

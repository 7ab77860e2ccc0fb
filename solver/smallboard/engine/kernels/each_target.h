/* Compiles the file KERNEL_SOURCE once for each CPU path.
 *
 * A kernel is written once, on the types Bits (LANES bitboards) and Counts (LANES numbers), which
 * are GCC vectors or plain integers. A target supplies the few operations that differ. All targets
 * give the same results. Only splits.h has a part in a bound: the rest order moves and find candidates.
 *
 * The networks use vectors of 16-bit Units. `pair_products` multiplies two, and adds up neighbours.
 */
#include "kernels/types.h"

#define JOINED(name, target) name##_##target
#define EXPANDED(name, target) JOINED(name, target)
#define NAMED(name) EXPANDED(name, TARGET)

#define Word NAMED(Word)
#define Bits NAMED(Bits)
#define Counts NAMED(Counts)
#define count NAMED(count)
#define any NAMED(any)
#define greater NAMED(greater)
#define Units NAMED(Units)
#define Sums NAMED(Sums)
#define SignedUnits NAMED(SignedUnits)
#define SignedSums NAMED(SignedSums)
#define pair_products NAMED(pair_products)
#define HELPER static inline __attribute__((always_inline)) ATTRIBUTES
#define KERNEL static ATTRIBUTES

#define VECTORS_OF(bytes)                                         \
    typedef uint16_t Units __attribute__((vector_size(bytes)));       \
    typedef int16_t SignedUnits __attribute__((vector_size(bytes)));  \
    typedef uint32_t Sums __attribute__((vector_size(bytes)));        \
    typedef int32_t SignedSums __attribute__((vector_size(bytes)))

#ifdef __x86_64__
#include <immintrin.h>
#define PAIR_PRODUCTS_128(a, b) _mm_madd_epi16((__m128i)a, (__m128i)b)
#else
#define LOW_HALVES(units) ((SignedSums)((Sums)units << 16) >> 16)
#define HIGH_HALVES(units) ((SignedSums)units >> 16)
#define PAIR_PRODUCTS_128(a, b) \
    ((Sums)(LOW_HALVES(a) * LOW_HALVES(b)) + (Sums)(HIGH_HALVES(a) * HIGH_HALVES(b)))
#endif

/* Boards of more than 64 cells, on any CPU. */
#define TARGET wide
#define IS_WIDE
#define LANES 1
#define ATTRIBUTES
typedef u128 Word, Bits;
typedef int64_t Counts;
HELPER Counts count(Bits b) { return __builtin_popcountll(b) + __builtin_popcountll(b >> 64); }
HELPER int any(Bits b) { return b != 0; }
HELPER Counts greater(Counts a, Counts b) { return -(a > b); }
VECTORS_OF(16);
HELPER Sums pair_products(Units a, Units b) { return (Sums)PAIR_PRODUCTS_128(a, b); }
#include "kernels/one_target.h"

#define TARGET portable
#define LANES 1
#define ATTRIBUTES
typedef u64 Word, Bits;
typedef int64_t Counts;
HELPER Counts count(Bits b) { return __builtin_popcountll(b); }
HELPER int any(Bits b) { return b != 0; }
HELPER Counts greater(Counts a, Counts b) { return -(a > b); }
VECTORS_OF(16);
HELPER Sums pair_products(Units a, Units b) { return (Sums)PAIR_PRODUCTS_128(a, b); }
#include "kernels/one_target.h"

#ifdef __x86_64__
#define TARGET avx2
#define LANES 4
#define ATTRIBUTES __attribute__((target("avx2")))
typedef u64 Word, Bits __attribute__((vector_size(32)));
typedef int64_t Counts __attribute__((vector_size(32)));
HELPER Counts count(Bits b) {
    const __m256i in_nibble = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const u64 nibbles = 0x0f0f0f0f0f0f0f0f;
    __m256i low = _mm256_shuffle_epi8(in_nibble, (__m256i)(b & nibbles));
    __m256i high = _mm256_shuffle_epi8(in_nibble, (__m256i)(b >> 4 & nibbles));
    return (Counts)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}
HELPER int any(Bits b) { return !_mm256_testz_si256((__m256i)b, (__m256i)b); }
HELPER Counts greater(Counts a, Counts b) { return a > b; }
VECTORS_OF(32);
HELPER Sums pair_products(Units a, Units b) { return (Sums)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
#include "kernels/one_target.h"

/* Boards of more than 64 cells, on a CPU with AVX2. */
#define TARGET wide_avx2
#define LANES 2
#define IS_WIDE
#define IS_PAIRED
#define ATTRIBUTES __attribute__((target("avx2")))
typedef Bits_avx2 Bits;
typedef Counts_avx2 Counts;
HELPER Counts count(Bits b) {
    const Counts words = count_avx2(b);
    return words + (Counts)_mm256_shuffle_epi32((__m256i)words, _MM_SHUFFLE(1, 0, 3, 2));
}
HELPER int any(Bits b) { return any_avx2(b); }
HELPER Counts greater(Counts a, Counts b) { return a > b; }
VECTORS_OF(32);
HELPER Sums pair_products(Units a, Units b) { return pair_products_avx2(a, b); }
#include "kernels/one_target.h"

#define TARGET avx512
#define LANES 8
#define ATTRIBUTES __attribute__((target("avx512f,avx512bw,avx512vpopcntdq")))
typedef u64 Word, Bits __attribute__((vector_size(64)));
typedef int64_t Counts __attribute__((vector_size(64)));
HELPER Counts count(Bits b) { return (Counts)_mm512_popcnt_epi64((__m512i)b); }
HELPER int any(Bits b) { return _mm512_test_epi64_mask((__m512i)b, (__m512i)b) != 0; }
HELPER Counts greater(Counts a, Counts b) { return a > b; }
VECTORS_OF(32);
HELPER Sums pair_products(Units a, Units b) { return (Sums)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
#include "kernels/one_target.h"
#endif

#undef Word
#undef Bits
#undef Counts
#undef count
#undef any
#undef greater
#undef Units
#undef Sums
#undef SignedUnits
#undef SignedSums
#undef pair_products

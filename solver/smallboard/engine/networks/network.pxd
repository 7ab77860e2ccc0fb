cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t

from smallboard.engine.bits cimport Grid, u64, u128
from smallboard.engine.parameters cimport POINT, RISK_AVERSION


cdef extern from "kernels/types.h" nogil:
    enum:
        BATCH
        FEATURES
        TARGET_WIDE
        TARGET_PORTABLE
        TARGET_WIDE_AVX2

    ctypedef struct Batch:
        u128 own[BATCH]
        u128 other, before
        uint32_t codes[BATCH]
        int size
        int setting
        int lead
        u64 features[FEATURES][BATCH]
        int32_t outputs[BATCH][2]

    ctypedef void (*Measure)(const Grid*, Batch*) noexcept nogil

# A head rates a position for the side that has just moved.
cdef enum Head:
    MARGIN  # the final margin, less the lead
    PROOF  # a Prospect

# What is expected of an attempt to prove that a margin reaches a target. Both are in POINTs.
cdef struct Prospect:
    int cost  # the binary logarithm of the work, if it succeeds
    int odds  # that of the odds that it does

ctypedef void (*Run)(const int16_t*, const uint8_t*, Batch*, int, int) noexcept nogil


@cython.final
cdef class Networks:
    cdef object memory
    cdef const int16_t* weights
    cdef uint8_t places[9 * 9 + 1]
    cdef Run kernels[2]

    cdef void run(self, bint is_large, Head head, int target, Batch* batch) noexcept nogil


cdef inline int ease_of(Prospect prospect) noexcept nogil:
    """The rank of a move in a proof. A parabola stands in for the logarithm of its chance."""
    cdef int short_of_sure = max(4 * POINT - prospect.odds, 0)
    cdef int parabola = -(short_of_sure * short_of_sure // (16 * POINT))
    cdef int log_chance = prospect.odds if short_of_sure > 8 * POINT else parabola
    return RISK_AVERSION * log_chance - prospect.cost

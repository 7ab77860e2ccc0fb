from libc.stdint cimport int16_t, int32_t

from smallboard.engine.bits cimport Grid, u64, u128


cdef extern from "types.h" nogil:
    enum:
        BATCH
        FEATURES
        HIDDEN
        TARGET_WIDE

    ctypedef struct Batch:
        u128 own[BATCH]
        u128 other
        int size
        int setting
        int lead
        u64 features[FEATURES][BATCH]
        int32_t values[BATCH]

    ctypedef struct Weights:
        int16_t input[FEATURES][HIDDEN]
        int16_t target[HIDDEN]
        int16_t bias[HIDDEN]
        int16_t output[HIDDEN]
        int32_t offset

    ctypedef void (*Measure)(const Grid*, Batch*) noexcept nogil
    ctypedef void (*Evaluate)(const Weights*, Batch*, int) noexcept nogil

cdef enum:
    POINT = 256  # a network's values, and so ranks and estimates, are in 256ths of a point

# The two networks for one phase of a game. Both rate a position for the side that has just moved.
cdef struct Networks:
    Weights margin  # the final margin
    Weights ease  # minus the logarithm of the work to prove that the margin reaches a target


cdef void load_networks(Networks* networks, str name) except *
cdef void evaluate(const Weights* weights, Batch* batch, int target, int path) noexcept nogil

cimport cython
from libc.stdint cimport int16_t

from smallboard.engine.bits cimport Grid, u64
from smallboard.engine.networks.network cimport BATCH


cdef extern from "kernels/types.h" nogil:
    enum:
        MOST_REGIONS

    ctypedef struct Splits:
        int size
        u64 held
        u64 prover[BATCH]
        u64 opponent[BATCH]
        u64 cells[BATCH]
        u64 idle[BATCH]
        u64 provers[BATCH]
        u64 prover_near[BATCH]
        u64 prover_can[BATCH]
        u64 opponents[BATCH]
        u64 opponent_near[BATCH]
        u64 opponent_can[BATCH]
        u64 regions[MOST_REGIONS + 1][BATCH]

cdef enum:
    TAXES = 4  # 0, 1, 2 and 3
    WORTH = 2  # of an open cell

# What the prover is sure of under each tax, moving second and moving first.
cdef struct Value:
    int16_t second[TAXES]
    int16_t first[TAXES]

# For each player, two bits tell whether a cell is theirs, and has no, one or more stones beside it.
cdef struct Pattern:
    u64 prover[2]
    u64 opponent[2]
    u64 held

cdef struct Known:
    Pattern pattern
    Value value
    u64 padding  # to a cache line


@cython.final
cdef class Regions:
    cdef Grid grid
    cdef int path
    cdef Known* cache
    cdef u64 cache_size, most_cache_size, misses
    cdef Splits game  # its first is the one that `split` was last given
    # After `worth`: the cells of the regions in which the prover, moving second, loses a held cell.
    cdef u64 breached

    cdef void allow_memory(self, u64 memory) noexcept
    cdef void split(self, u64 prover, u64 opponent, u64 held) noexcept nogil
    cdef int worth(self, bint moves_first) noexcept nogil

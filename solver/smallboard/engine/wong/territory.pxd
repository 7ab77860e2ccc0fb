cimport cython

from smallboard.engine.bits cimport Grid, u64
from smallboard.engine.wong.regions cimport Regions


@cython.final
cdef class Territory:
    cdef Grid grid
    cdef Regions regions
    cdef int valuations  # counts up: its user takes them
    # The question that `secures` was last asked: can the prover end with this many cells?
    cdef u64 prover, opponent
    cdef bint moves_first
    cdef int cells
    # How, if it can.
    cdef u64 held, gift
    cdef int margin

    cdef void set_grid(self, const Grid* grid) noexcept
    cdef bint secures(self, u64 prover, u64 opponent, bint moves_first, int margin) noexcept nogil
    cdef u64 largest_gift(self) noexcept nogil

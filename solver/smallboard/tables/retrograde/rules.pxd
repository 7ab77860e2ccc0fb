from libc.stdint cimport uint32_t

ctypedef uint32_t Cells  # cell (column, row) is bit row * width + column

cdef enum:
    MAX_CELLS = 28
    NO_CELL = MAX_CELLS
    MAX_FANS = 8 * MAX_CELLS + 1
    NO_MOVE = -100  # the best margin by a placement, when there is no placement

cdef extern from * nogil:
    int count "__builtin_popcount"(Cells)
    int lowest "__builtin_ctz"(Cells)
    int leading_zeros "__builtin_clz"(Cells)


# The moves that share one slide, or that have none, and differ only in the placement.
cdef struct Fan:
    Cells places
    int start, end


cdef class Rules:
    cdef readonly object size
    cdef int width, cells
    cdef Cells board, not_left, not_right
    # Whether a table holds every board, in every state. Where play reaches most, that is smaller
    # and quicker than telling which.
    cdef readonly bint holds_all

    # Where the other side's stones can be, given one side's.
    cdef Cells room(self, Cells stones) noexcept nogil
    # The mover's margin if the game ended now.
    cdef int lead(self, Cells mover, Cells other) noexcept nogil
    # Every move but the pass. Returns the number of fans.
    cdef int list_fans(self, Cells mover, Cells other, Fan* fans) noexcept nogil
    cdef bint may_pass(self, Cells mover, Cells other) noexcept nogil
    # The passes on record after one more.
    cdef int passes_after(self, int passes) noexcept nogil
    # The margin with no pass on record, from each side's best margin by placing next.
    cdef int margin(self, Cells mover, Cells other, int best, int twin_best) noexcept nogil
    # The margin with `passes` on record, from the margin with none.
    cdef int with_passes(self, Cells mover, Cells other, int passes, int margin) noexcept nogil

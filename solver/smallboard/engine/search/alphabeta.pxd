cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.ordering.scout cimport Scout
from smallboard.engine.search.journal cimport Journal, Proven


cdef class Search(Scout):
    cdef public Journal journal  # or None
    cdef public u64 patience  # the least work that a move may take before it is vetted
    cdef ResultStore store
    cdef Families families
    cdef u64 work_limit
    cdef bint halted

    cdef int use(self, ResultStore store) except -1

    # Set `work_limit` and clear `halted` first. Call `check` before any result is used.
    @cython.final
    cdef int prove(self, Frame* frame, int target) noexcept nogil

    @cython.final
    cdef void look_up(self, Frame* frame, int target) noexcept nogil

    @cython.final
    cdef void put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil

    cdef int check(self) except -1

    # What comes in and goes out at the root.
    cdef int take_in(self, const Proven* proven) except -1 nogil
    cdef int give_out(self, Frame* frame, int target, int bound) except -1
    cdef int give_out_bounds(self, Frame* frame, int target) except -1

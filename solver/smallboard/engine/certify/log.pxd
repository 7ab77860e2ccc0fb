cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.certify.facts cimport FactTable
from smallboard.engine.core.game cimport Frame, Game, Node
from smallboard.engine.search.transposition cimport Bounds, Key


@cython.final
cdef class Scribe:
    cdef Game game
    cdef FactTable facts
    cdef uint32_t* stack
    cdef int height

    cdef void explain(self, const Frame* frame, int target) noexcept nogil
    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil
    cdef void explain_replies(self) noexcept nogil
    cdef bint peek(self, const Key* key, int target, Bounds* bounds) noexcept nogil
    cdef uint32_t conclude(self, const Frame* frame, int target, u64 work) noexcept nogil
    cdef void store(
        self, const Key* key, bint reached, int bound, uint32_t slot, u64 work
    ) noexcept nogil
    cdef void clear(self) noexcept nogil

    cdef void lock(self) noexcept nogil
    cdef void cite(self, uint32_t slot) noexcept nogil
    cdef void unlock(self) noexcept nogil

    cdef int pin(self, const Frame* frame, int target, int bound) except -1
    cdef int pin_deciding_bound(self, Frame* frame, int target) except -1
    cdef bint has_pinned(self, Node node, int target, int bound) except -1
    cdef uint32_t join(self, Frame* frame, int target, int bound) except? 0
    cdef void hold(self, uint32_t slot) noexcept nogil
    cdef tuple pinned(self, Node node, bint is_lower)

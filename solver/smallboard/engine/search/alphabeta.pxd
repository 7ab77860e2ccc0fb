cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport u64, u128
from smallboard.engine.core.game cimport Frame
from smallboard.engine.wong.gifts cimport Gifts
from smallboard.engine.search.journal cimport Entry, Journal
from smallboard.engine.ordering.picker cimport Ordering
from smallboard.engine.certify.log cimport Scribe
from smallboard.engine.search.transposition cimport Bounds, Format, Key, TranspositionTable
from smallboard.engine.core.stack cimport Stack


@cython.final
cdef class Search(Stack):
    cdef public Journal journal  # or None
    cdef Ordering ordering
    cdef TranspositionTable table
    cdef Format format
    cdef Gifts gifts
    cdef Scribe scribe  # or None
    cdef u64 work_limit
    cdef Frame* halted  # where the search was cut short, if it was
    cdef int unreported_stores

    # Set `work_limit` and clear `halted` first. Call `check` before any result is used.
    cdef int prove(self, Frame* frame, int target) noexcept nogil
    cdef void look_up(self, Frame* frame, int target) noexcept nogil
    cdef int check(self) except -1

    cdef bint recall(self, Frame* frame, int target) noexcept nogil
    cdef bint recall_gift(self, Frame* frame, int target, bint reached) noexcept nogil
    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil
    cdef int order_moves(self, Frame* frame, int target) noexcept nogil
    cdef int consult_gifts(self, Frame* frame, int target) noexcept nogil
    cdef int drop_known_moves(self, Frame* frame, int target, int how_many) noexcept nogil
    cdef void remember(self, Frame* frame, int target, int bound, u64 work) noexcept nogil
    cdef void store(
        self, const Frame* frame, bint reached, u128 gift, uint32_t slot, u64 work
    ) noexcept nogil
    cdef void take_in(self, const Entry* entry) noexcept nogil
    cdef int certify(self, const Entry* entry) except -1

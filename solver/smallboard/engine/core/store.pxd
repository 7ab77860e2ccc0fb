from libc.stdint cimport uint16_t, uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.core.family_table cimport FamilyTable
from smallboard.engine.core.frame cimport Bounds, Frame, Key, Node


cdef enum:
    HISTORY_BITS = 19
    BOOKMARK_BITS = 12


cdef class SharedTable:
    cdef u64 memory
    cdef FamilyTable families
    cdef uint16_t history[1 << HISTORY_BITS]  # for the history heuristic
    cdef u64 bookmarks[1 << BOOKMARK_BITS]  # see ordering/bookmarks.pxd
    cdef bint condemned

    cdef void condemn(self) noexcept nogil
    cdef int check(self) except -1


cdef class ResultStore:
    cdef SharedTable table
    cdef uint32_t tag  # tells its game, size and options from the table's others

    # Bounds under keys.
    cdef void prefetch(self, const Key* key) noexcept nogil
    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil
    cdef bint peek(self, const Key* key, int target, Bounds* bounds) noexcept nogil
    cdef void put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil

    # The steps of a proof.
    cdef void begin(self, Frame* frame) noexcept nogil
    cdef void explain_bound(self, const Frame* frame, int target) noexcept nogil
    cdef void explain_dropped_moves(self) noexcept nogil
    cdef uint32_t conclude(self, const Frame* frame, int target, u64 work) noexcept nogil
    cdef int mark(self) noexcept nogil
    cdef void take_back(self, int mark) noexcept nogil
    cdef void lock(self) noexcept nogil
    cdef void cite(self, uint32_t slot) noexcept nogil
    cdef void unlock(self) noexcept nogil

    cdef int check(self) except -1


cdef class Families:
    cdef bint recall(self, Frame* frame, int target) noexcept nogil
    cdef int drop_known_moves(self, Frame* frame, int target) noexcept nogil
    cdef int find_winning_move(self, Frame* frame, int target, int width) noexcept nogil
    cdef void hear_of_dropped_move(self, Frame* frame, uint32_t code) noexcept nogil
    cdef bint holds_replies(self, const Node* node) noexcept nogil
    cdef void favour_known_moves(self, Frame* frame, int target) noexcept nogil
    cdef bint put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from smallboard.engine.bits cimport u64
from smallboard.engine.game cimport MAX_CELLS, Frame, Game
from smallboard.engine.walk cimport Walk


cdef enum:
    CARE = 8  # how many moves get a close look; more only finds the networks' errors
    HISTORY_BITS = 17

cdef struct Experience:
    # By the number of stones: the recent cost of proving that a node reaches its target.
    double usual_work[MAX_CELLS + 1]
    # A hashed set of the stones that moves have succeeded with.
    uint8_t history[1 << HISTORY_BITS]


@cython.final
cdef class Ordering:
    cdef Game game
    cdef Experience experience

    cdef void refine(self, Walk walk, Frame* frame, int target) noexcept nogil
    cdef void note_move(self, const Frame* frame, uint32_t code, u64 work) noexcept nogil
    cdef void note_proof(self, const Frame* frame, u64 work) noexcept nogil

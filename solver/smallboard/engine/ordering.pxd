cimport cython

from smallboard.engine.bits cimport u64
from smallboard.engine.game cimport Frame, Game
from smallboard.engine.history cimport History
from smallboard.engine.scribe cimport Scribe
from smallboard.engine.transposition cimport Format, TranspositionTable
from smallboard.engine.walk cimport Walk


cdef enum:
    CARE = 8  # how many moves the small network must rate


@cython.final
cdef class Ordering:
    cdef Game game
    cdef TranspositionTable table
    cdef Format format
    cdef Scribe scribe
    cdef History history

    cdef u64 expected_work(self) noexcept nogil
    cdef int moves_to_look_up(self, u64 work) noexcept nogil
    cdef void refine(self, Walk walk, Frame* frame, int target, u64 work) noexcept nogil
    cdef void apply_history(self, Frame* frame) noexcept nogil
    cdef void favour_known_replies(
        self, Walk walk, Frame* frame, int target, int how_many
    ) noexcept nogil

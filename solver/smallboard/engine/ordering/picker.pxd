cimport cython

from smallboard.engine.bits cimport u64
from smallboard.engine.core.game cimport Frame, Game
from smallboard.engine.ordering.history cimport History
from smallboard.engine.certify.log cimport Scribe
from smallboard.engine.search.transposition cimport Format, TranspositionTable
from smallboard.engine.core.stack cimport Stack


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
    cdef void refine(self, Stack stack, Frame* frame, int target, u64 work) noexcept nogil
    cdef void apply_history(self, Frame* frame) noexcept nogil
    cdef void favour_known_replies(
        self, Stack stack, Frame* frame, int target, int how_many
    ) noexcept nogil

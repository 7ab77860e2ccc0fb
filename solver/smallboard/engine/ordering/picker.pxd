cimport cython

from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport Frame, Move, move_best_to
from smallboard.engine.core.game cimport Game
from smallboard.engine.core.stack cimport Stack
from smallboard.engine.core.store cimport Families, ResultStore
from smallboard.engine.ordering.heuristic cimport HeuristicSearch
from smallboard.engine.ordering.history cimport History


@cython.final
cdef class MovePicker:
    cdef Game game
    cdef ResultStore store
    cdef Families families
    cdef History history
    cdef HeuristicSearch heuristic

    # The stages, in order.
    cdef bint rank(self, Frame* frame, int target) noexcept nogil
    cdef int look_up_width(self) noexcept nogil
    cdef u64 refine(self, Stack stack, Frame* frame, int target) noexcept nogil
    cdef void leave(self, Stack stack, Frame* frame, u64 work) noexcept nogil
    cdef void reconsider(self, Stack stack, Frame* frame, int target, u64 work) noexcept nogil

    cdef void rank_at_the_top(
        self, Stack stack, Frame* frame, int target, u64 effort, u64 poll_effort
    ) noexcept nogil


cdef inline Move next_move(Frame* frame) noexcept nogil:
    """Take the best ranked move off the list."""
    move_best_to(frame, 0)
    frame.moves += 1
    frame.move_count -= 1
    return (frame.moves - 1)[0]

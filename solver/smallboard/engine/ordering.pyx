"""Improves the networks' order of moves from one search's experience. It proves nothing."""

cimport cython

from smallboard.engine.bits cimport count, hashed
from smallboard.engine.game cimport NO_TARGET, cells_of, move_best_forward, move_best_to
from smallboard.engine.lookahead cimport refine_ranks
from smallboard.engine.network cimport POINT


cdef enum:
    # A lookahead gets a share of the work that is usual for such a node, if that is enough.
    LEAST_WORK_TO_LOOK_AHEAD = 1000
    LOOKAHEAD_SHARE = 40
    HOPELESS = 2 * POINT  # this far short of the target, every move is expected to fail
    HISTORY_BONUS = 250
    LEAST_WORK_FOR_HISTORY = 12


@cython.final
cdef class Ordering:
    def __init__(self, Game game not None):
        self.game = game

    cdef void refine(self, Walk walk, Frame* frame, int target) noexcept nogil:
        """Look ahead where that pays, and apply the history heuristic."""
        cdef u64 usual_work = <u64>self.experience.usual_work[_stones(frame)], mark
        cdef int i
        if self.game.looks_ahead and usual_work >= LEAST_WORK_TO_LOOK_AHEAD:
            self.game.rank_moves(frame, NO_TARGET, CARE)
            move_best_to(frame, 0)
            if frame.moves[0].rank > target * POINT - HOPELESS:
                refine_ranks(walk, frame, usual_work // LOOKAHEAD_SHARE)
        # Prefer stones that succeeded elsewhere: the proofs then meet, and share their work.
        move_best_forward(frame, CARE)
        for i in range(min(frame.move_count, CARE)):
            mark = _mark_of(self.game, frame, frame.moves[i].code)
            if self.experience.history[mark >> 8] == <uint8_t>mark:
                frame.moves[i].rank += HISTORY_BONUS

    cdef void note_move(self, const Frame* frame, uint32_t code, u64 work) noexcept nogil:
        """Hear of a move that reached its target."""
        cdef u64 mark
        if work > LEAST_WORK_FOR_HISTORY:
            mark = _mark_of(self.game, frame, code)
            self.experience.history[mark >> 8] = <uint8_t>mark

    cdef void note_proof(self, const Frame* frame, u64 work) noexcept nogil:
        """Hear of a node that reached its target."""
        cdef double* usual_work = &self.experience.usual_work[_stones(frame)]
        usual_work[0] += (work - usual_work[0]) / 16


cdef inline int _stones(const Frame* frame) noexcept nogil:
    return count(frame.node.mover | frame.node.other)


cdef inline u64 _mark_of(Game game, const Frame* frame, uint32_t code) noexcept nogil:
    """A place in the history, above a byte to find there."""
    return hashed(frame.node.mover ^ cells_of(game, code)) >> (56 - HISTORY_BITS) | 1

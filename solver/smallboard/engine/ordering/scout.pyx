"""What Python may ask of the move ordering, at the top of a proof. Every answer is an estimate."""

from smallboard.engine.bits cimport u64
from smallboard.engine.core.frame cimport (
    NO_TARGET,
    SURE,
    Frame,
    Node,
    move_best_forward,
    move_best_to,
)
from smallboard.engine.core.game cimport canonical_triple, triple_of
from smallboard.engine.core.stack cimport descend, list_moves, rank_again
from smallboard.engine.networks.network cimport Prospect
from smallboard.engine.ordering.lookahead cimport guess, refine_ranks
from smallboard.engine.ordering.prospect cimport prospect_after
from smallboard.engine.parameters cimport LEADERS_WIDTH, POINT, TOP_WIDTH


cdef class Scout(Stack):
    def guess(self, tuple triple, int depth):
        """The likely margin, by looking `depth` moves ahead."""
        return guess(self, self.start(triple), depth) / <double>POINT

    def prospect(self, tuple triple, int target, int depth):
        """For the side that just moved: the cost of reaching `target`, and the odds, in bits."""
        cdef Prospect prospect = prospect_after(self, self.start(triple), target, depth)
        return prospect.cost / <double>POINT, prospect.odds / <double>POINT

    def leaders(self, tuple triple, int width, target=None):
        """(code, child, rank) for the best few moves, by margin or by ease, with no lookahead."""
        cdef Frame* frame = self.start(triple)
        cdef int aim = NO_TARGET if target is None else target
        list_moves(self, frame)
        self.game.rank_moves(frame, aim, LEADERS_WIDTH)
        move_best_to(frame, 0)
        if frame.move_count and frame.moves[0].rank < SURE:
            rank_again(self, frame, aim, width)
        width = min(width, frame.move_count)
        move_best_forward(frame, width)
        return [
            (move.code, triple_of(&descend(self, frame, move.code).node), move.rank / <double>POINT)
            for move in frame.moves[:width]
        ]

    def children(self, tuple triple, u64 effort, target=None, u64 poll_effort=0):
        """(code, canonical child, estimated margin) for each move, the most promising first.

        `effort` is the work to spend on the estimates. With a `target`, the order is by ease,
        and polls may take up to `poll_effort` more.
        """
        cdef Frame* frame = self.start(triple)
        cdef Node child
        cdef int aim = NO_TARGET if target is None else target
        with nogil:
            list_moves(self, frame)
            self.game.rank_moves(frame, NO_TARGET, frame.move_count)
            rank_again(self, frame, NO_TARGET, TOP_WIDTH)
            if effort:
                refine_ranks(self, frame, effort if aim == NO_TARGET else effort // 4)
        ranks = margins = _ranks_by_code(frame)
        if aim != NO_TARGET and frame.move_count:
            with nogil:
                self.picker.rank_at_the_top(self, frame, aim, effort, poll_effort)
            ranks = _ranks_by_code(frame)
        found = []
        for code in sorted(ranks, key=ranks.get, reverse=True):
            self.game.play(&frame.node, code, &child)
            found.append((code, canonical_triple(self.game, child), margins[code] / <double>POINT))
        return found


cdef dict _ranks_by_code(const Frame* frame):
    return {frame.moves[i].code: frame.moves[i].rank for i in range(frame.move_count)}

"""The search, with a proof log for its store.

A result that is given out is *pinned*: its fact is held for as long as the proof lasts. A result
that was proven piece by piece is taken in only if the pins of its children show it.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from smallboard.engine.bits cimport u64
from smallboard.engine.certify.facts cimport FactTable
from smallboard.engine.certify.log cimport ProofLog, deciding_bound
from smallboard.engine.core.frame cimport Frame, Node, is_open
from smallboard.engine.core.game cimport Game, canonical_triple, triple_of
from smallboard.engine.search.alphabeta cimport Search
from smallboard.engine.search.journal cimport Proven


cdef enum:
    WORK_OF_A_KEPT_FACT = 1 << 20


cdef class CertifiedSearch(Search):
    """It gives out only bounds that the certificate proves."""

    cdef ProofLog log

    def __init__(self, Game game not None, FactTable facts not None):
        self.log = ProofLog(game, facts)
        self.log.root = self.frames
        self.use(self.log)

    def replay(self, page, least_work=0):
        raise TypeError("a journal is no evidence")

    def adopt(self, tuple triple, int target, int bound, uint32_t slot):
        """Take in the result of a test from the checker's record, where it fills `slot`."""
        cdef Frame* frame = self.start(triple)
        self.game.key_of(&frame.node, &frame.key)
        self.log.hold(slot)
        self.put_alone(frame, bound >= target, bound, slot, WORK_OF_A_KEPT_FACT)

    def slot_for(self, tuple triple, bint mover_proves, int margin):
        """The slot of the fact that a side is sure of `margin`, which earlier results must show."""
        cdef int bound = margin if mover_proves else -margin
        cdef Proven proven = Proven(self.start(triple).node, bound, mover_proves, 0)
        self.take_in(&proven)
        self.check()
        return self.pinned(proven.node, mover_proves)[1]

    cdef int take_in(self, const Proven* proven) except -1 nogil:
        with gil:
            return self.derive(proven)

    cdef int give_out(self, Frame* frame, int target, int bound) except -1:
        """Pin the fact that the root has left on the log, unless a stronger one is pinned."""
        cdef bint reached = bound >= target
        margin = bound if reached else -bound
        name = canonical_triple(self.game, frame.node), reached
        old = self.log.facts.pins.get(name)
        if old is None or old[0] < margin:
            self.log.facts.pins[name] = margin, self.log.pop()
            if old is not None:
                self.log.push(old[1])
        self.log.take_back(0)
        return 0

    cdef int give_out_bounds(self, Frame* frame, int target) except -1:
        """Only a bound that decides `target` has a fact. The others are taken back."""
        if not is_open(frame, target):
            self.give_out(frame, target, deciding_bound(frame, target))
        if frame.lower < target:
            frame.lower = -self.game.grid.cells
        if frame.upper >= target:
            frame.upper = self.game.grid.cells
        return 0

    cdef int derive(self, const Proven* proven) except -1:
        """Write the step for a bound that follows from results already given out, and pin it."""
        cdef Frame* frame = self.frames
        cdef int target = proven.bound + (not proven.is_lower)
        margin = proven.bound if proven.is_lower else -proven.bound
        if self.pinned(proven.node, proven.is_lower)[0] >= margin:
            return 0
        self.look_up(frame, target)
        if not is_open(frame, target):
            if (frame.lower >= target) != proven.is_lower:
                self.store.table.condemn()
            return self.give_out_bounds(frame, target)
        cited = self.pins_of_children(frame, proven.is_lower, margin)
        cdef uint32_t slot = self.log.join(&frame.node, target, proven.bound, cited)
        self.give_out(frame, target, proven.bound)
        self.put_alone(frame, proven.is_lower, proven.bound, slot, proven.work)
        return 0

    cdef list pins_of_children(self, Frame* frame, bint mover_proves, int margin):
        """The slots of one move that is sure of `margin`, or of the refutations of them all."""
        cdef Node child
        cdef int i
        self.game.list_moves(frame)
        cited = []
        for i in range(frame.move_count):
            self.game.play(&frame.node, frame.moves[i].code, &child)
            pinned_margin, slot = self.pinned(child, not mover_proves)
            if pinned_margin >= margin:
                cited.append(slot)
        if len(cited) < (1 if mover_proves else frame.move_count):
            raise RuntimeError(f"a bound of {triple_of(&frame.node)} does not rest on its moves")
        return cited[:1] if mover_proves else sorted(set(cited))

    cdef tuple pinned(self, Node node, bint mover_proves):
        """The best pinned margin for the mover, or else for the other side, and its slot."""
        name = canonical_triple(self.game, node), mover_proves
        return self.log.facts.pins.get(name, (-self.game.grid.cells - 1, 0))

    cdef void put_alone(
        self, Frame* frame, bint reached, int bound, uint32_t slot, u64 work
    ) noexcept:
        """Store a result that shows nothing beyond its own node."""
        frame.lower = frame.upper = bound
        memset(frame.notes, 0, sizeof(frame.notes))
        self.put(frame, reached, slot, work)

"""Writes one thread's search down as the steps of a certificate: see docs/certificates.md.

Each node that is decided leaves a fact on a stack, for its parent to cite. That fact is about the
node as its parent made it, with the gift, if there is one, given to the loser.
"""

cimport cython
from libc.stdlib cimport free, malloc

from smallboard.engine.facts cimport (
    ALL_MOVES,
    BOUND,
    MOVE,
    RESTATE,
    SAME_FUTURE,
    Fact,
    Rule,
    Slot,
    pthread_mutex_lock,
    pthread_mutex_unlock,
)
from smallboard.engine.game cimport BEYOND, MAX_CELLS, triple_of

cdef enum:
    FAR = 2 * BEYOND  # even when what is banked is added
    LEAST_WORK_TO_KEEP = 1 << 15  # a few hundredths of a second
    WORK_OF_A_KEPT_FACT = 1 << 20


@cython.final
cdef class Scribe:
    def __cinit__(self, Game game not None, FactTable facts not None):
        self.game, self.facts = game, facts
        game.prepare_to_certify()
        # On each ply, a fact and perhaps a reply for each move.
        self.stack = <uint32_t*>malloc(
            (2 * game.grid.cells + 4) * 2 * game.max_moves * sizeof(uint32_t)
        )
        if not self.stack:
            raise MemoryError

    def __dealloc__(self):
        free(self.stack)

    cdef void begin(self, Frame* frame) noexcept nogil:
        """Hear of a node before the game assesses it."""
        frame.given, frame.first_cited = frame.node, self.height

    cdef void explain(self, const Frame* frame, int target) noexcept nogil:
        """The game's own bounds have decided the node."""
        cdef Fact fact = _fact(&frame.node, target, _deciding_bound(frame, target))
        cdef uint32_t series[MAX_CELLS]
        cdef int size = self.game.series(series)
        fact.opponent |= self.game.gift(frame, fact.prover_moves)
        _lock(self)
        _push(self, self.facts.derive(BOUND, &fact, series, size))
        _unlock(self)

    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        """As a transposition table's, but only for a bound that decides `target`. It is cited."""
        _lock(self)
        cdef Slot* slot = self.facts.find(key, target)
        if slot:
            bounds[0] = Bounds(slot.bound, FAR) if slot.is_lower else Bounds(-FAR, slot.bound)
            _push(self, slot - self.facts.slots)
        _unlock(self)
        return slot != NULL

    cdef void recall(self, const Frame* frame, int target) noexcept nogil:
        """A probe has decided the node."""
        if frame.has_smaller_key:
            _lock(self)
            _carry_over(self, frame, _fact(&frame.node, target, _deciding_bound(frame, target)))
            _unlock(self)

    cdef void conclude(self, const Frame* frame, int target, u64 work) noexcept nogil:
        """The node's moves have decided it."""
        cdef int bound = _deciding_bound(frame, target)
        cdef Fact plain = _fact(&frame.node, target, bound), fact = plain
        cdef bint reached = fact.prover_moves
        cdef int first = self.height - 1 if reached else frame.first_cited
        fact.opponent |= self.game.gift(frame, reached)
        _lock(self)
        cdef uint32_t slot = self.facts.derive(
            MOVE if reached else ALL_MOVES, &fact, self.stack + first, self.height - first
        )
        cdef uint32_t stored = slot
        if fact.opponent != plain.opponent:
            stored = self.facts.derive(RESTATE, &plain, &slot, 1)
        self.facts.store(&frame.key, reached, bound - frame.banked, stored, work)
        if work >= LEAST_WORK_TO_KEEP:
            self.facts.keep(stored)
        if stored != slot:
            self.facts.release(stored)

        cdef bint passes_reply_up = reached and self.game.has_reply(frame)
        self.height -= passes_reply_up
        _drop_to(self, frame.first_cited)
        if passes_reply_up:
            _push(self, self.stack[first])
        _push(self, slot)
        if fact.prover != _fact(&frame.given, target, bound).prover:
            _carry_over(self, frame, fact)
        _unlock(self)

    cdef void clear(self) noexcept nogil:
        _lock(self)
        _drop_to(self, 0)
        _unlock(self)

    cdef int pin(self, const Frame* frame, int target, int bound) except -1:
        """Hold the fact of the root for as long as the proof lasts, as its result is given out."""
        cdef Node node = frame.given
        self.game.symmetry.fold(&node.mover, &node.other)
        name, margin = (triple_of(&node), bound >= target), bound if bound >= target else -bound
        old = self.facts.pins.get(name)
        if old is None or old[0] < margin:
            self.height -= 1
            self.facts.pins[name] = margin, self.stack[self.height]
            if old is not None:
                _push(self, old[1])
        self.clear()
        return 0

    cdef int pin_deciding_bound(self, Frame* frame, int target) except -1:
        """After a look-up of the root. Its other bounds have no fact, and are taken back."""
        if not frame.lower < target <= frame.upper:
            self.pin(frame, target, _deciding_bound(frame, target))
        if frame.lower < target:
            frame.lower = -self.game.grid.cells
        if frame.upper >= target:
            frame.upper = self.game.grid.cells
        return 0

    cdef bint has_pinned(self, Node node, int target, int bound) except -1:
        return self.pinned(node, bound >= target)[0] >= _fact(&node, target, bound).margin

    cdef int join(self, Frame* frame, int target, int bound, u64 work) except -1:
        """Derive and pin a bound of an undecided root, from the pins of its children."""
        cdef Fact fact = _fact(&frame.given, target, bound)
        cdef Node child
        cdef int i
        frame.node = frame.given
        self.game.list_moves(frame)
        cited = []
        for i in range(frame.move_count):
            self.game.play(&frame.node, frame.moves[i].code, &child)
            margin, slot = self.pinned(child, not fact.prover_moves)
            if margin >= fact.margin:
                cited.append(slot)
        if len(cited) < (1 if fact.prover_moves else frame.move_count):
            raise RuntimeError(f"a bound of {triple_of(&frame.node)} does not rest on its moves")
        cited = cited[:1] if fact.prover_moves else sorted(set(cited))
        cdef int size = len(cited)
        for i in range(size):
            self.stack[i] = cited[i]
        cdef Rule rule = MOVE if fact.prover_moves else ALL_MOVES
        _lock(self)
        _push(self, self.facts.derive(rule, &fact, self.stack, size))
        self.facts.store(&frame.key, fact.prover_moves, bound - frame.banked, self.stack[0], work)
        self.facts.keep(self.stack[0])
        _unlock(self)
        return self.pin(frame, target, bound)

    cdef void adopt(self, const Frame* frame, int target, int bound, uint32_t slot) noexcept nogil:
        """Index a fact of the checker's record."""
        cdef bint is_lower = bound >= target
        _lock(self)
        self.facts.store(&frame.key, is_lower, bound - frame.banked, slot, WORK_OF_A_KEPT_FACT)
        _unlock(self)

    cdef tuple pinned(self, Node node, bint is_lower):
        """The best pinned margin for the mover, or else for the other side, and its slot."""
        self.game.symmetry.fold(&node.mover, &node.other)
        return self.facts.pins.get((triple_of(&node), is_lower), (-self.game.grid.cells - 1, 0))


cdef inline Fact _fact(const Node* node, int target, int bound) noexcept nogil:
    if bound >= target:
        return Fact(node.mover, node.other, node.passes, bound, True)
    return Fact(node.other, node.mover, node.passes, -bound, False)


cdef inline int _deciding_bound(const Frame* frame, int target) noexcept nogil:
    return frame.lower if frame.lower >= target else frame.upper


cdef inline void _carry_over(Scribe self, const Frame* frame, Fact fact) noexcept nogil:
    """Replace the top fact by `fact`, less the prover's idle cells. They have the same future."""
    cdef uint32_t cited = self.stack[self.height - 1]
    fact.prover = frame.given.mover if fact.prover_moves else frame.given.other
    self.stack[self.height - 1] = self.facts.derive(SAME_FUTURE, &fact, &cited, 1)
    self.facts.release(cited)


cdef inline void _push(Scribe self, uint32_t slot) noexcept nogil:
    self.stack[self.height] = slot
    self.height += 1


cdef inline void _drop_to(Scribe self, int height) noexcept nogil:
    while self.height > height:
        self.height -= 1
        self.facts.release(self.stack[self.height])


cdef inline void _lock(Scribe self) noexcept nogil:
    pthread_mutex_lock(&self.facts.mutex)


cdef inline void _unlock(Scribe self) noexcept nogil:
    pthread_mutex_unlock(&self.facts.mutex)

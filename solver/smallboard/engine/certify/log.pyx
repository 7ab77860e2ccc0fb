"""Writes one thread's search down as the steps of a certificate: see docs/formats/certificates.md.

Each node that is decided leaves a fact on a stack, for its parent to cite. That fact is about the
node with the gift, if there is one, given to the loser.
"""

cimport cython
from libc.stdlib cimport free, malloc

from smallboard.engine.certify.facts cimport (
    ALL_MOVES,
    BOUND,
    MOVE,
    Fact,
    Rule,
    Slot,
    pthread_mutex_lock,
    pthread_mutex_trylock,
    pthread_mutex_unlock,
)
from smallboard.engine.core.game cimport BEYOND, LONGEST_PLAN, lacks_for_a_gift, triple_of

cdef enum:
    LEAST_WORK_TO_KEEP = 1 << 15  # a few hundredths of a second
    TRIES_BEFORE_SLEEP = 1000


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

    cdef void explain(self, const Frame* frame, int target) noexcept nogil:
        """The game's own bounds have decided the node."""
        cdef Fact fact = _gifted_fact(self, frame, target)
        _derive_bound(self, &fact)

    cdef void explain_replies(self) noexcept nogil:
        """The game has dropped moves of the open node, by replies that it has kept."""
        cdef Fact fact = Fact(0, 0, 0, 0, False)
        while self.game.next_reply(&fact.prover, &fact.margin):
            _derive_bound(self, &fact)

    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        """As a transposition table's, but only for a bound that decides `target`. It is cited."""
        self.lock()
        cdef Slot* slot = self.facts.find(key, target)
        if slot:
            bounds[0] = Bounds(slot.bound, BEYOND) if slot.is_lower else Bounds(-BEYOND, slot.bound)
            _push(self, slot - self.facts.slots)
        self.unlock()
        return slot != NULL

    cdef bint peek(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        """As `probe`, for ordering moves: nothing is cited, so no result may rest on it."""
        cdef int height = self.height
        if not self.probe(key, target, bounds):
            return False
        self.lock()
        _drop_to(self, height)
        self.unlock()
        return True

    cdef uint32_t conclude(self, const Frame* frame, int target, u64 work) noexcept nogil:
        """The node's moves have decided it. The caller gets a hold on the slot, for a table."""
        cdef Fact fact = _gifted_fact(self, frame, target)
        cdef bint reached = fact.prover_moves
        cdef int first = self.height - 1 if reached else frame.first_cited
        self.lock()
        cdef uint32_t slot = self.facts.derive(
            MOVE if reached else ALL_MOVES, &fact, self.stack + first, self.height - first
        )
        if work >= LEAST_WORK_TO_KEEP:
            self.facts.keep(slot)
        _drop_to(self, frame.first_cited)
        self.cite(slot)
        self.unlock()
        return slot

    cdef void store(
        self, const Key* key, bint reached, int bound, uint32_t slot, u64 work
    ) noexcept nogil:
        """As a transposition table's. It takes over the caller's hold."""
        self.lock()
        self.facts.store(key, reached, bound, slot, work)
        self.facts.release(slot)
        self.unlock()

    cdef void clear(self) noexcept nogil:
        self.lock()
        _drop_to(self, 0)
        self.unlock()

    cdef inline void lock(self) noexcept nogil:
        """It is held for less time than a sleep would take."""
        for _ in range(TRIES_BEFORE_SLEEP):
            if not pthread_mutex_trylock(&self.facts.mutex):
                return
        pthread_mutex_lock(&self.facts.mutex)

    cdef inline void cite(self, uint32_t slot) noexcept nogil:
        """Hold a slot for the open node. This needs the lock."""
        self.facts.hold(slot)
        _push(self, slot)

    cdef inline void unlock(self) noexcept nogil:
        pthread_mutex_unlock(&self.facts.mutex)

    cdef int pin(self, const Frame* frame, int target, int bound) except -1:
        """Hold the fact of the root for as long as the proof lasts, as its result is given out."""
        cdef Node node = frame.node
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

    cdef uint32_t join(self, Frame* frame, int target, int bound) except? 0:
        """Derive and pin a bound of an undecided root, from the pins of its children.

        The caller gets a hold on its slot, for a table.
        """
        cdef Fact fact = _fact(&frame.node, target, bound)
        cdef Node child
        cdef int i
        self.game.list_moves(frame)
        cited = []
        for i in range(frame.move_count):
            self.game.play(&frame.node, frame.moves[i].code, &child)
            margin, pinned = self.pinned(child, not fact.prover_moves)
            if margin >= fact.margin:
                cited.append(pinned)
        if len(cited) < (1 if fact.prover_moves else frame.move_count):
            raise RuntimeError(f"a bound of {triple_of(&frame.node)} does not rest on its moves")
        cited = cited[:1] if fact.prover_moves else sorted(set(cited))
        cdef int size = len(cited)
        for i in range(size):
            self.stack[i] = cited[i]
        cdef Rule rule = MOVE if fact.prover_moves else ALL_MOVES
        self.lock()
        cdef uint32_t slot = self.facts.derive(rule, &fact, self.stack, size)
        self.cite(slot)
        self.facts.keep(slot)
        self.unlock()
        self.pin(frame, target, bound)
        return slot

    cdef void hold(self, uint32_t slot) noexcept nogil:
        self.lock()
        self.facts.hold(slot)
        self.unlock()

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


cdef inline Fact _gifted_fact(Scribe self, const Frame* frame, int target) noexcept nogil:
    cdef Fact fact = _fact(&frame.node, target, _deciding_bound(frame, target))
    if not lacks_for_a_gift(self.game, &frame.node, fact.prover_moves):
        fact.opponent |= frame.lesson[fact.prover_moves]
    return fact


cdef inline void _derive_bound(Scribe self, const Fact* fact) noexcept nogil:
    cdef uint32_t plan[LONGEST_PLAN]
    cdef int size = self.game.write_plan(plan)
    self.lock()
    _push(self, self.facts.derive(BOUND, fact, plan, size))
    self.unlock()


cdef inline void _push(Scribe self, uint32_t slot) noexcept nogil:
    self.stack[self.height] = slot
    self.height += 1


cdef inline void _drop_to(Scribe self, int height) noexcept nogil:
    while self.height > height:
        self.height -= 1
        self.facts.release(self.stack[self.height])

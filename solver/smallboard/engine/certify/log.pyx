"""The proof log: it writes one thread's search down as the steps of a certificate.

Each node that is decided leaves a fact on a stack, for its parent to cite. That fact is about the
node's whole family. docs/formats/certificates.md has the steps, and core/store.pyx says when each
method is called.
"""

cimport cython
from libc.stdlib cimport free, malloc

from smallboard.engine.bits cimport u64
from smallboard.engine.certify.facts cimport (
    ALL_MOVES,
    BOUND,
    MOVE,
    Fact,
    Slot,
    pthread_mutex_lock,
    pthread_mutex_trylock,
    pthread_mutex_unlock,
)
from smallboard.engine.core.frame cimport INFINITE_MARGIN, Bounds, Key
from smallboard.engine.core.game cimport LONGEST_PLAN


cdef enum:
    LEAST_WORK_TO_KEEP = 1 << 15  # in the checker's record: a few hundredths of a second
    # A test's own result is kept at a fraction of that. Otherwise a node with many cheap moves
    # would start afresh after every interruption.
    ROOT_WEIGHT = 128
    TRIES_BEFORE_SLEEP = 1000


@cython.final
cdef class ProofLog(ResultStore):
    def __cinit__(self, Game game not None, FactTable facts not None):
        self.game, self.facts, self.table = game, facts, facts
        game.prepare_to_certify()
        # On each ply, a fact and perhaps a reply for each move.
        self.cited = <uint32_t*>malloc(
            (2 * game.grid.cells + 4) * 2 * game.max_moves * sizeof(uint32_t)
        )
        if not self.cited:
            raise MemoryError

    def __dealloc__(self):
        free(self.cited)

    cdef void prefetch(self, const Key* key) noexcept nogil:
        self.facts.prefetch(key)

    cdef bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        """Only for a bound that decides `target`. It is cited."""
        self.lock()
        cdef Slot* slot = self.facts.find(key, target)
        if slot:
            bounds.lower = slot.bound if slot.is_lower else -INFINITE_MARGIN
            bounds.upper = INFINITE_MARGIN if slot.is_lower else slot.bound
            self.push(slot - self.facts.slots)
        self.unlock()
        return slot != NULL

    cdef bint peek(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        if not self.probe(key, target, bounds):
            return False
        self.lock()
        self.facts.release(self.pop())
        self.unlock()
        return True

    cdef void put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        self.lock()
        self.facts.store(&frame.key, reached, frame.lower if reached else frame.upper, slot, work)
        self.facts.release(slot)
        self.unlock()

    cdef void begin(self, Frame* frame) noexcept nogil:
        frame.first_cited = self.height

    cdef void explain_bound(self, const Frame* frame, int target) noexcept nogil:
        cdef Fact fact = _widest_fact(self, frame, target)
        _derive_bound(self, &fact)

    cdef void explain_dropped_moves(self) noexcept nogil:
        cdef Fact fact = Fact(0, 0, 0, 0, False, 0)
        while self.game.next_reply(&fact.prover, &fact.margin):
            _derive_bound(self, &fact)

    cdef uint32_t conclude(self, const Frame* frame, int target, u64 work) noexcept nogil:
        cdef Fact fact = _widest_fact(self, frame, target)
        cdef bint reached = fact.prover_moves
        cdef int first = self.height - 1 if reached else frame.first_cited
        self.lock()
        cdef uint32_t slot = self.facts.derive(
            MOVE if reached else ALL_MOVES, &fact, self.cited + first, self.height - first
        )
        if work * (ROOT_WEIGHT if frame == self.root else 1) >= LEAST_WORK_TO_KEEP:
            self.facts.keep(slot)
        _drop_to(self, frame.first_cited)
        self.cite(slot)
        self.unlock()
        return slot

    cdef int mark(self) noexcept nogil:
        return self.height

    cdef void take_back(self, int mark) noexcept nogil:
        self.lock()
        _drop_to(self, mark)
        self.unlock()

    cdef void lock(self) noexcept nogil:
        """It is held for less time than a sleep would take."""
        for _ in range(TRIES_BEFORE_SLEEP):
            if not pthread_mutex_trylock(&self.facts.mutex):
                return
        pthread_mutex_lock(&self.facts.mutex)

    cdef void cite(self, uint32_t slot) noexcept nogil:
        self.facts.hold(slot)
        self.push(slot)

    cdef void unlock(self) noexcept nogil:
        pthread_mutex_unlock(&self.facts.mutex)

    cdef int check(self) except -1:
        self.take_back(0)
        self.facts.stream.check()
        return self.table.check()

    cdef uint32_t join(self, const Node* node, int target, int bound, list slots) except? 0:
        """As `conclude`, for a root whose children's facts are pinned in `slots`."""
        cdef Fact fact = _fact(node, target, bound)
        cdef int size = len(slots), i
        for i in range(size):
            self.cited[self.height + i] = slots[i]
        self.lock()
        cdef uint32_t slot = self.facts.derive(
            MOVE if fact.prover_moves else ALL_MOVES, &fact, self.cited + self.height, size
        )
        self.cite(slot)
        self.facts.keep(slot)
        self.unlock()
        return slot

    cdef void hold(self, uint32_t slot) noexcept nogil:
        self.lock()
        self.facts.hold(slot)
        self.unlock()

    cdef void push(self, uint32_t slot) noexcept nogil:
        self.cited[self.height] = slot
        self.height += 1

    cdef uint32_t pop(self) noexcept nogil:
        self.height -= 1
        return self.cited[self.height]


cdef inline Fact _fact(const Node* node, int target, int bound) noexcept nogil:
    if bound >= target:
        return Fact(node.mover, node.other, node.passes, bound, True, 0)
    return Fact(node.other, node.mover, node.passes, -bound, False, 0)


cdef inline Fact _widest_fact(ProofLog self, const Frame* frame, int target) noexcept nogil:
    cdef Fact fact = _fact(&frame.node, target, deciding_bound(frame, target))
    fact.opponent |= self.game.gift_of(frame, fact.prover_moves)
    fact.pool = self.game.pool_of(frame, fact.prover_moves)
    return fact


cdef inline void _derive_bound(ProofLog self, const Fact* fact) noexcept nogil:
    cdef uint32_t plan[LONGEST_PLAN]
    cdef int size = self.game.write_plan(plan)
    self.lock()
    self.push(self.facts.derive(BOUND, fact, plan, size))
    self.unlock()


cdef inline void _drop_to(ProofLog self, int height) noexcept nogil:
    while self.height > height:
        self.facts.release(self.pop())

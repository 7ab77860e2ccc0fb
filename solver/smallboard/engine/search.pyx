"""The exact search: a null-window alpha-beta over a transposition table, for any game."""

cimport cython
from libc.stdint cimport uint32_t

from smallboard.engine.bits cimport count, u64
from smallboard.engine.game cimport (
    BEYOND,
    MAX_CELLS,
    SURE,
    Frame,
    Game,
    Node,
    move_best_to,
    triple_of,
)
from smallboard.engine.lookahead cimport refine_ranks
from smallboard.engine.network cimport POINT
from smallboard.engine.transposition cimport Bounds, Format, Key, TranspositionTable
from smallboard.engine.walk cimport Walk, descend, is_stopped, list_moves, visit


cdef extern from * nogil:
    void __builtin_prefetch(const void*)

cdef enum:
    STORES_PER_REPORT = 1024
    LOOKUPS_AT_ONCE = 16

cdef int LEAST_CARE = 8
cdef int CARE_DIV = 8
cdef u64 LOOK_MIN = 400
cdef int LOOK_DIV = 16
cdef int HOPELESS = 512
cdef u64 ETC_MIN = 0


@cython.final
cdef class Search(Walk):
    """One thread's search of one game. Margins and targets are from the mover's side."""

    cdef TranspositionTable table
    cdef Format format
    cdef u64 work_limit
    cdef bint halted
    cdef int unreported_stores
    # By the number of stones: 16 times the recent cost of proving that a node reaches its target.
    cdef u64 usual_work[MAX_CELLS + 1]

    def __init__(self, Game game not None, TranspositionTable table not None):
        self.table = table
        self.format = table.format_for(game.rules, 2 * game.grid.cells + 2)

    def test(self, tuple triple, int target, u64 budget):
        """Whether the margin is at least `target`, as `prove` gives it.

        None if the search was stopped, or took more than `budget` units of work.
        """
        cdef Frame* frame = self.start(triple)
        cdef int bound
        self.work_limit, self.halted = self.work + budget, False
        with nogil:
            bound = self.prove(frame, target)
        return None if self.halted else bound

    def known(self, tuple triple, int target):
        """Bounds on the margin that need no search, with those near `target` in mind."""
        cdef Frame* frame = self.start(triple)
        self.game.assess(frame, target)
        if frame.lower < target <= frame.upper:
            self.recall(frame)
        return frame.lower, frame.upper

    def record(self, tuple triple, int target, int bound, u64 work):
        """Keep the result of a test that was proven piece by piece."""
        cdef Frame* frame = self.start(triple)
        self.game.assess(frame, target)
        if frame.lower < target <= frame.upper:
            self.remember(frame, target, bound, work)

    def children(self, tuple triple, u64 effort):
        """(code, canonical child, estimated margin) for each move, in no order."""
        cdef Frame* frame = self.start(triple)
        cdef Node child
        cdef int i
        with nogil:
            list_moves(self, frame)
            self.game.rank_moves(frame, BEYOND, frame.move_count)
            if effort:
                refine_ranks(self, frame, effort)
        found = []
        for i in range(frame.move_count):
            self.game.play(&frame.node, frame.moves[i].code, &child)
            self.game.canonical(&child)
            found.append((frame.moves[i].code, triple_of(&child), frame.moves[i].rank / <double>POINT))
        return found

    cdef int prove(self, Frame* frame, int target) noexcept nogil:
        """A result of `target` or more is a lower bound on the margin; any other is an upper bound.

        If `halted` is set on return, the result means nothing, and nothing was stored for it.
        """
        cdef u64 began = self.work
        visit(self)
        self.game.assess(frame, target)
        if frame.lower < target <= frame.upper:
            self.recall(frame)
        if frame.lower >= target:
            return frame.lower
        if frame.upper < target:
            return frame.upper
        if self.work >= self.work_limit or is_stopped(self):
            self.halted = True
            return 0

        cdef u64* usual = &self.usual_work[count(frame.node.mover | frame.node.other)]
        cdef int best = self.order_moves(frame, target, usual[0] // 16), bound
        cdef uint32_t code
        cdef Frame* child
        cdef int tried = 0
        while frame.move_count and best < target:
            move_best_to(frame, 0)
            code = frame.moves[0].code
            frame.moves += 1
            frame.move_count -= 1
            child = descend(self, frame, code)
            bound = -self.prove(child, 1 - target)
            if self.halted:
                return 0
            tried += 1
            best = max(best, bound)
            self.game.learn(frame, child, code, bound >= target)

        if best >= target:
            usual[0] += self.work - began - usual[0] // 16
        self.remember(frame, target, best, self.work - began)
        return best

    cdef inline int order_moves(self, Frame* frame, int target, u64 stake) noexcept nogil:
        """List and rank the moves, with more care the more work is at `stake`.

        Returns the best bound among the moves that the table has already decided.
        """
        cdef int best = -BEYOND
        list_moves(self, frame)
        self.game.rank_moves(frame, target, min(LEAST_CARE + stake // CARE_DIV, 1000))
        move_best_to(frame, 0)
        if frame.moves[0].rank >= SURE // 2:
            return best
        if frame.transposes and stake >= ETC_MIN:
            best = self.drop_known_moves(frame, target)
        if best < target and frame.move_count and stake >= LOOK_MIN:
            move_best_to(frame, 0)
            if frame.moves[0].rank > target * POINT - HOPELESS:
                refine_ranks(self, frame, stake // LOOK_DIV)
        return best

    cdef int drop_known_moves(self, Frame* frame, int target) noexcept nogil:
        """Look the children up, several at a time so that the waits for memory overlap."""
        cdef Key keys[LOOKUPS_AT_ONCE]
        cdef Node child
        cdef Bounds bounds
        cdef int best = -BEYOND, first = 0, kept = 0, size, i
        while first < frame.move_count:
            size = min(frame.move_count - first, LOOKUPS_AT_ONCE)
            for i in range(size):
                self.game.play(&frame.node, frame.moves[first + i].code, &child)
                self.game.key_of(&child, &keys[i])
                __builtin_prefetch(self.table.bucket(self.format, &keys[i]))
            for i in range(size):
                if self.table.probe(self.format, &keys[i], &bounds):
                    if -bounds.upper >= target:
                        return -bounds.upper
                    if -bounds.lower < target:
                        best = max(best, -bounds.lower)
                        continue
                frame.moves[kept] = frame.moves[first + i]
                kept += 1
            first += size
        frame.move_count = kept
        return best

    cdef inline void recall(self, Frame* frame) noexcept nogil:
        cdef Bounds bounds
        if self.table.probe(self.format, &frame.key, &bounds):
            frame.lower = max(frame.lower, bounds.lower + frame.banked)
            frame.upper = min(frame.upper, bounds.upper + frame.banked)

    cdef inline void remember(self, Frame* frame, int target, int bound, u64 work) noexcept nogil:
        cdef Bounds bounds = Bounds(frame.lower - frame.banked, frame.upper - frame.banked)
        if bound >= target:
            bounds.lower = bound - frame.banked
        else:
            bounds.upper = bound - frame.banked
        self.table.store(self.format, &frame.key, bounds, work)
        self.unreported_stores += 1
        if self.unreported_stores == STORES_PER_REPORT:
            self.unreported_stores = 0
            self.table.expect(STORES_PER_REPORT)

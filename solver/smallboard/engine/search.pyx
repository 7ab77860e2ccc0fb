"""The exact search: a null-window alpha-beta over a transposition table, for any game."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from smallboard.engine.bits cimport count, hashed, u64
from smallboard.engine.game cimport (
    BEYOND,
    MAX_CELLS,
    NO_TARGET,
    SURE,
    Frame,
    Game,
    Node,
    cells_of,
    move_best_forward,
    move_best_to,
    number_of,
    triple_of,
)
from smallboard.engine.journal cimport Journal, replay
from smallboard.engine.lookahead cimport guess, refine_ranks
from smallboard.engine.network cimport POINT
from smallboard.engine.transposition cimport Bounds, Format, Key, TranspositionTable
from smallboard.engine.walk cimport Walk, descend, is_stopped, list_moves, visit


cdef extern from * nogil:
    void __builtin_prefetch(const void*)

cdef enum:
    CARE = 8  # how many moves get a close look; more only finds the networks' errors
    LOOKUPS_AT_ONCE = 16
    STORES_PER_REPORT = 1024
    # A lookahead gets a share of the work that is usual for such a node, if that is enough.
    LEAST_WORK_TO_LOOK_AHEAD = 1000
    LOOKAHEAD_SHARE = 40
    HOPELESS = 2 * POINT  # this far short of the target, every move is expected to fail
    HABIT_BITS = 17
    HABIT_BONUS = 250
    LEAST_WORK_OF_A_HABIT = 12
    LEAST_NODES_OF_A_FINDING = 256
    MOST_FINDINGS = 2048

# A costly result that other orders of moves may come to again, and that a checkpoint keeps.
cdef struct Finding:
    Node node
    int lower, upper


@cython.final
cdef class Search(Walk):
    """One thread's search of one game. Margins and targets are from the mover's side."""

    cdef public Journal journal  # or None
    cdef TranspositionTable table
    cdef Format format
    cdef u64 work_limit
    cdef Frame* halted  # where the search was cut short, if it was
    cdef int unreported_stores
    # By the number of stones: the recent cost of proving that a node reaches its target.
    cdef double usual_work[MAX_CELLS + 1]
    # A hashed set of the stones that moves have succeeded with.
    cdef uint8_t habits[1 << HABIT_BITS]
    cdef Finding findings[MOST_FINDINGS]
    cdef int finding_count

    def __init__(self, Game game not None, TranspositionTable table not None):
        self.table = table
        self.format = table.format_for(game.rules, 2 * game.grid.cells + 2)

    def test(self, tuple triple, int target, u64 budget):
        """Whether the margin is at least `target`, as `prove` gives it.

        None if the search was stopped, or took more than `budget` units of work.
        """
        cdef Frame* frame = self.start(triple)
        cdef int bound
        self.work_limit, self.halted = self.work + budget, NULL
        with nogil:
            bound = self.prove(frame, target)
        return None if self.halted else bound

    def take_findings(self):
        """(canonical node, lower, upper) for the costly parts of the tests since the last call."""
        cdef Finding* finding
        taken = []
        for i in range(self.finding_count):
            finding = &self.findings[i]
            self.game.symmetry.fold(&finding.node.mover, &finding.node.other)
            taken.append((triple_of(&finding.node), finding.lower, finding.upper))
        self.finding_count = 0
        return taken

    def replay(self, bytes page not None, u64 least_work=0):
        """Take in a page from the journal of another search of the same game."""
        replay(page, least_work, self.table, self.format)

    def path(self):
        """The nodes from the root to where the last test was cut short; none if it finished."""
        cdef int plies = self.halted - self.frames + 1 if self.halted else 0
        return [triple_of(&self.frames[ply].node) for ply in range(plies)]

    def lesson(self, bint reached):
        """What the last test showed beyond its own node, in the game's terms."""
        return number_of(self.frames[0].lesson[reached])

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

    def guess(self, tuple triple, int depth):
        """The likely margin, by looking `depth` moves ahead."""
        return guess(self, self.start(triple), depth) / <double>POINT

    def children(self, tuple triple, u64 effort, target=None):
        """(code, canonical child, estimated margin) for each move, the most promising first.

        `effort` is the work to spend on the estimates. With a `target`, the order is by ease.
        """
        cdef Frame* frame = self.start(triple)
        cdef Node child
        with nogil:
            list_moves(self, frame)
            self.game.rank_moves(frame, NO_TARGET, frame.move_count)
            if effort:
                refine_ranks(self, frame, effort)
        ranks = margins = _ranks_by_code(frame)
        if target is not None:
            self.game.rank_moves(frame, target, frame.move_count)
            ranks = _ranks_by_code(frame)
        found = []
        for code in sorted(ranks, key=ranks.get, reverse=True):
            self.game.play(&frame.node, code, &child)
            self.game.symmetry.fold(&child.mover, &child.other)
            found.append((code, triple_of(&child), margins[code] / <double>POINT))
        return found

    cdef int prove(self, Frame* frame, int target) noexcept nogil:
        """A result of `target` or more is a lower bound on the margin; any other is an upper bound.

        If `halted` is set on return, the result means nothing, and nothing was stored for it.
        """
        cdef u64 began = self.work, nodes_before = self.nodes
        visit(self)
        self.game.assess(frame, target)
        if frame.lower < target <= frame.upper:
            self.recall(frame)
        if frame.lower >= target:
            return frame.lower
        if frame.upper < target:
            return frame.upper
        if self.work >= self.work_limit or is_stopped(self):
            self.halted = frame
            return 0

        cdef double* usual_work = &self.usual_work[count(frame.node.mover | frame.node.other)]
        cdef int best = self.order_moves(frame, target, <u64>usual_work[0]), bound
        cdef uint32_t code
        cdef Frame* child
        while frame.move_count and best < target:
            move_best_to(frame, 0)
            code = frame.moves[0].code
            frame.moves += 1
            frame.move_count -= 1
            child = descend(self, frame, code)
            bound = -self.prove(child, 1 - target)
            if self.halted:
                return 0
            best = max(best, bound)
            self.game.learn(frame, child, code, bound >= target)
            if bound >= target and frame.transposes and self.work - began > LEAST_WORK_OF_A_HABIT:
                self.form_habit(frame, code)

        if best >= target:
            usual_work[0] += (self.work - began - usual_work[0]) / 16
        self.remember(frame, target, best, self.work - began)
        if frame.transposes and self.nodes - nodes_before >= LEAST_NODES_OF_A_FINDING:
            self.note_finding(frame)
        return best

    cdef inline int order_moves(self, Frame* frame, int target, u64 usual_work) noexcept nogil:
        """List and rank the moves. Returns the best bound of those that the table has decided."""
        list_moves(self, frame)
        if frame.move_count == 1:
            return -BEYOND
        self.game.rank_moves(frame, target, CARE)
        move_best_to(frame, 0)
        if frame.moves[0].rank >= SURE or not frame.transposes:
            return -BEYOND
        cdef int best = self.drop_known_moves(frame, target)
        if best >= target or not frame.move_count:
            return best
        if self.game.looks_ahead and usual_work >= LEAST_WORK_TO_LOOK_AHEAD:
            self.game.rank_moves(frame, NO_TARGET, CARE)
            move_best_to(frame, 0)
            if frame.moves[0].rank > target * POINT - HOPELESS:
                refine_ranks(self, frame, usual_work // LOOKAHEAD_SHARE)
        self.favour_habits(frame)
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

    cdef void favour_habits(self, Frame* frame) noexcept nogil:
        """Prefer stones that succeeded elsewhere: the proofs then meet, and share their work."""
        cdef u64 habit
        cdef int i
        move_best_forward(frame, CARE)
        for i in range(min(frame.move_count, CARE)):
            habit = self.habit_of(frame, frame.moves[i].code)
            if self.habits[habit >> 8] == <uint8_t>habit:
                frame.moves[i].rank += HABIT_BONUS

    cdef inline void form_habit(self, const Frame* frame, uint32_t code) noexcept nogil:
        cdef u64 habit = self.habit_of(frame, code)
        self.habits[habit >> 8] = <uint8_t>habit

    cdef inline u64 habit_of(self, const Frame* frame, uint32_t code) noexcept nogil:
        """A place in `habits`, above a byte to find there."""
        return hashed(frame.node.mover ^ cells_of(self.game, code)) >> (56 - HABIT_BITS) | 1

    cdef inline void recall(self, Frame* frame) noexcept nogil:
        cdef Bounds bounds
        if self.table.probe(self.format, &frame.key, &bounds):
            frame.lower = max(frame.lower, bounds.lower + frame.banked)
            frame.upper = min(frame.upper, bounds.upper + frame.banked)

    cdef inline void remember(self, Frame* frame, int target, int bound, u64 work) noexcept nogil:
        if bound >= target:
            frame.lower = bound
        else:
            frame.upper = bound
        cdef Bounds bounds = Bounds(frame.lower - frame.banked, frame.upper - frame.banked)
        self.table.store(self.format, &frame.key, bounds, work)
        if self.journal is not None:
            self.journal.note(&frame.key, bounds, work)
        self.unreported_stores += 1
        if self.unreported_stores == STORES_PER_REPORT:
            self.unreported_stores = 0
            self.table.expect(STORES_PER_REPORT)

    cdef inline void note_finding(self, const Frame* frame) noexcept nogil:
        if self.finding_count < MOST_FINDINGS:
            self.findings[self.finding_count] = Finding(frame.node, frame.lower, frame.upper)
            self.finding_count += 1


cdef dict _ranks_by_code(const Frame* frame):
    return {frame.moves[i].code: frame.moves[i].rank for i in range(frame.move_count)}

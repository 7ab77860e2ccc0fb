"""The exact search: a null-window alpha-beta over a transposition table, for any game."""

cimport cython
from libc.stdint cimport uint8_t, uint32_t

from smallboard.engine.certify.facts cimport FactTable
from smallboard.engine.core.game cimport (
    BEYOND,
    NO_TARGET,
    PASS,
    SURE,
    Game,
    Node,
    is_node,
    lacks_for_a_gift,
    move_best_forward,
    move_best_to,
    number_of,
    triple_of,
)
from smallboard.engine.search.journal cimport entries_in, read_entry
from smallboard.engine.ordering.lookahead cimport guess, refine_ranks
from smallboard.engine.networks.network cimport POINT, Prospect
from smallboard.engine.ordering.picker cimport CARE
from smallboard.engine.ordering.prospect cimport prospect_after, refine_eases
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, rank_again, visit

from smallboard.errors import ContradictionError


cdef extern from * nogil:
    void __builtin_prefetch(const void*)

cdef enum:
    CACHE_SHARE = 64  # a thread's caches may take this fraction of the tables' memory
    LOOKUPS_AT_ONCE = 16
    CLOSE_CARE = 32
    LEADERS_CARE = 256
    STORES_PER_REPORT = 1024
    # The checker's record takes a test's own result at a fraction of the usual cost. Otherwise a
    # node with many cheap moves would start afresh after every interruption.
    ROOT_WEIGHT = 128
    WORK_OF_A_KEPT_FACT = 1 << 20
    # The moves of a node that is too big for a job are worth this fraction of its expected work.
    TOP_SHARE = 32
    MOST_TOP_EFFORT = 2000000


@cython.final
cdef class Search(Stack):
    """One thread's search of one game. Margins and targets are from the mover's side.

    With `facts` it writes a certificate, and takes no bound from `table`. It then gives out only
    bounds that the certificate proves.
    """

    def __init__(self, Game game not None, TranspositionTable table not None, FactTable facts=None):
        self.scribe = None if facts is None else Scribe(game, facts)
        self.table = table
        self.ordering = Ordering(game, table, self.scribe)
        self.format = self.ordering.format
        self.gifts = Gifts(
            game, table.gifts if facts is None else facts.gifts, self.format.tag, self.scribe
        )
        game.allow_memory(self.gifts.table.memory // CACHE_SHARE)

    def test(self, tuple triple, int target, u64 budget):
        """Whether the margin is at least `target`, as `prove` gives it.

        None if the search was stopped, or took more than `budget` units of work.
        """
        cdef Frame* frame = self.start(triple)
        cdef int bound
        cdef u64 began = self.work
        self.work_limit, self.halted = self.work + budget, NULL
        with nogil:
            bound = self.prove(frame, target)
        if not self.halted and bound < target:
            self.ordering.history.note_success(frame.node.other, self.work - began)
        if self.scribe is not None and not self.halted:
            self.scribe.pin(frame, target, bound)
        self.check()
        return None if self.halted else bound

    def replay(self, bytes page not None, u64 least_work=0):
        """Take in a page from the journal of another search under the same rules."""
        cdef const uint8_t* data = page
        cdef Py_ssize_t size = entries_in(page, self.game.grid.cells), number
        cdef Entry entry
        assert self.scribe is None, "a journal is no evidence"
        with nogil:
            for number in range(size):
                read_entry(data, number, self.game.grid.cells, &entry)
                if not is_node(self.game, &entry.node):
                    raise ValueError("a page of a journal holds a position that cannot be")
                if entry.work >= least_work:
                    self.take_in(&entry)
        self.check()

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
        self.look_up(frame, target)
        if self.scribe is not None:
            self.scribe.pin_deciding_bound(frame, target)
        self.check()
        return frame.lower, frame.upper

    def securing_child(self, tuple triple, int margin):
        """The canonical child of a move that is known, without searching, to secure `margin`."""
        cdef Frame* frame = self.start(triple)
        cdef Frame* child
        cdef Node found
        cdef int i
        self.game.list_moves(frame)
        for i in range(frame.move_count):
            child = descend(self, frame, frame.moves[i].code)
            found = child.node
            self.look_up(child, 1 - margin)
            if -child.upper >= margin:
                self.check()
                self.game.symmetry.fold(&found.mover, &found.other)
                return triple_of(&found)
        self.check()
        return None

    def record(self, tuple triple, int target, int bound, u64 work):
        """Keep the result of a test that was proven piece by piece."""
        cdef Entry entry = Entry(self.start(triple).node, bound, bound >= target, work)
        if bound < target:
            self.ordering.history.note_success(entry.node.other, work)
        if self.scribe is None:
            self.take_in(&entry)
        else:
            self.certify(&entry)
        self.check()
        if self.journal is not None:
            self.journal.note(&entry)

    def adopt(self, tuple triple, int target, int bound, uint32_t slot):
        """Take in the result of a test from the checker's record, where it fills `slot`."""
        cdef Frame* frame = self.start(triple)
        assert self.scribe is not None
        self.game.key_of(&frame.node, &frame.key)
        frame.lower = frame.upper = bound
        self.scribe.hold(slot)
        self.store(frame, bound >= target, 0, slot, WORK_OF_A_KEPT_FACT)

    def slot_for(self, tuple triple, bint mover_proves, int margin):
        """The slot of the fact that a side is sure of `margin`, which earlier results must show."""
        cdef int bound = margin if mover_proves else -margin
        cdef Entry entry = Entry(self.start(triple).node, bound, mover_proves, 0)
        assert self.scribe is not None
        self.certify(&entry)
        self.check()
        return self.scribe.pinned(entry.node, mover_proves)[1]

    def guess(self, tuple triple, int depth):
        """The likely margin, by looking `depth` moves ahead."""
        return guess(self, self.start(triple), depth) / <double>POINT

    def prospect(self, tuple triple, int target, int depth):
        """For the side that just moved: the cost of reaching `target`, and the odds, in bits."""
        cdef Prospect prospect = prospect_after(self, self.start(triple), target, depth)
        return prospect.cost / <double>POINT, prospect.odds / <double>POINT

    def leaders(self, tuple triple, int how_many, target=None):
        """(code, child, rank) for the best few moves, by margin or by ease, with no lookahead."""
        cdef Frame* frame = self.start(triple)
        cdef int aim = NO_TARGET if target is None else target
        list_moves(self, frame)
        self.game.rank_moves(frame, aim, LEADERS_CARE)
        move_best_to(frame, 0)
        if frame.move_count and frame.moves[0].rank < SURE:
            rank_again(self, frame, aim, how_many)
        how_many = min(how_many, frame.move_count)
        move_best_forward(frame, how_many)
        return [
            (move.code, triple_of(&descend(self, frame, move.code).node), move.rank / <double>POINT)
            for move in frame.moves[:how_many]
        ]

    def children(self, tuple triple, u64 effort, target=None):
        """(code, canonical child, estimated margin) for each move, the most promising first.

        `effort` is the work to spend on the estimates. With a `target`, the order is by ease.
        """
        cdef Frame* frame = self.start(triple)
        cdef Node child
        cdef int aim = NO_TARGET if target is None else target
        with nogil:
            list_moves(self, frame)
            self.game.rank_moves(frame, NO_TARGET, frame.move_count)
            rank_again(self, frame, NO_TARGET, CLOSE_CARE)
            if effort:
                refine_ranks(self, frame, effort if aim == NO_TARGET else effort // 4)
        ranks = margins = _ranks_by_code(frame)
        if aim != NO_TARGET and frame.move_count:
            with nogil:
                _rank_by_ease(self, frame, aim, effort)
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
        cdef u64 began = self.work
        visit(self)
        self.look_up(frame, target)
        if frame.lower >= target:
            return frame.lower
        if frame.upper < target:
            return frame.upper
        if self.work >= self.work_limit or is_stopped(self):
            self.halted = frame
            return 0

        cdef int best = self.order_moves(frame, target), bound, rank
        cdef Entry entry
        cdef uint32_t code
        cdef Frame* child
        while frame.move_count and best < target:
            move_best_to(frame, 0)
            code, rank = frame.moves[0].code, frame.moves[0].rank
            frame.moves += 1
            frame.move_count -= 1
            child = descend(self, frame, code)
            child.is_sifted = code != PASS and rank < SURE
            bound = -self.prove(child, 1 - target)
            if self.halted:
                return 0
            best = max(best, bound)
            self.game.learn(frame, child, code, bound >= target)
            if self.scribe is not None:
                self.scribe.explain_replies()
            if bound >= target and frame.transposes:
                self.ordering.history.note_success(child.node.other, self.work - began)

        self.remember(frame, target, best, self.work - began)
        if self.journal is not None and self.work - began >= self.journal.least_work:
            entry = Entry(frame.node, best, best >= target, self.work - began)
            self.journal.note(&entry)
        return best

    cdef inline void look_up(self, Frame* frame, int target) noexcept nogil:
        """Bound the margin by the game's shortcuts and by the tables, the cheapest first."""
        if self.scribe is not None:
            frame.first_cited = self.scribe.height
        self.game.assess(frame, target)
        if _is_open(frame, target):
            if self.recall(frame, target):
                return
            self.work += self.game.assess_closely(frame, target)
            if frame.lower > frame.upper:
                self.table.condemn()
        if self.scribe is not None and not _is_open(frame, target):
            self.scribe.explain(frame, target)

    cdef inline bint recall(self, Frame* frame, int target) noexcept nogil:
        """Narrow the bounds by the tables, and say whether that decides the node."""
        cdef Bounds bounds
        if not (self.recall_gift(frame, target, True) or self.recall_gift(frame, target, False)):
            if _has_key(self.game, frame) and self.probe(&frame.key, target, &bounds):
                frame.lower = max(frame.lower, bounds.lower)
                frame.upper = min(frame.upper, bounds.upper)
        if frame.lower > frame.upper:
            self.table.condemn()
        return not _is_open(frame, target)

    cdef inline bint recall_gift(self, Frame* frame, int target, bint reached) noexcept nogil:
        if frame.is_sifted or lacks_for_a_gift(self.game, &frame.node, reached):
            return False
        return self.gifts.decide(frame, target, reached)

    cdef inline bint probe(self, const Key* key, int target, Bounds* bounds) noexcept nogil:
        if self.scribe is not None:
            return self.scribe.probe(key, target, bounds)
        return self.table.probe(self.format, key, bounds)

    cdef int check(self) except -1:
        if self.scribe is not None:
            self.scribe.clear()
            self.scribe.facts.stream.check()
        if self.table.is_condemned():
            raise ContradictionError("two proofs disagree: no answer of this solver can be trusted")
        return 0

    cdef inline int order_moves(self, Frame* frame, int target) noexcept nogil:
        """List and rank the moves. Returns the best bound of those that the tables decide."""
        cdef int best = self.game.list_open_moves(frame, target)
        self.work += frame.move_count // 8
        if self.scribe is not None:
            self.scribe.explain_replies()
        best = max(best, self.consult_gifts(frame, target))
        if best >= target or frame.move_count <= 1:
            frame.moves[0].rank = SURE  # a lone move is not sifted
            return best
        self.game.rank_moves(frame, target, CARE)
        move_best_to(frame, 0)
        if frame.moves[0].rank >= SURE:
            return best
        cdef u64 work = self.ordering.expected_work()
        if frame.transposes:
            best = max(
                best, self.drop_known_moves(frame, target, self.ordering.moves_to_look_up(work))
            )
        if best >= target or frame.move_count <= 1:
            return best
        self.ordering.refine(self, frame, target, work)
        if not lacks_for_a_gift(self.game, &frame.node, True):
            self.gifts.favour_near_misses(frame)
        elif frame.transposes and lacks_for_a_gift(self.game, &frame.node, True) == 1:
            self.gifts.favour_known_moves(frame, target)
        return best

    cdef inline int consult_gifts(self, Frame* frame, int target) noexcept nogil:
        cdef int best = -BEYOND
        if frame.moves[0].code == PASS:
            return best
        if lacks_for_a_gift(self.game, &frame.node, False) <= 1:
            best = self.gifts.drop_refuted_moves(frame, target)
        if not lacks_for_a_gift(self.game, &frame.node, True):
            best = max(best, self.gifts.find_winning_move(frame, target))
        return best

    cdef int drop_known_moves(self, Frame* frame, int target, int how_many) noexcept nogil:
        """Enhanced transposition cutoffs, several at a time so that waits for memory overlap."""
        cdef Key keys[LOOKUPS_AT_ONCE]
        cdef Node child
        cdef Bounds bounds
        cdef int best = -BEYOND, first = 0, kept = 0, size, i
        if how_many < frame.move_count:
            move_best_forward(frame, how_many)
        how_many = min(how_many, frame.move_count)
        while first < how_many:
            size = min(how_many - first, LOOKUPS_AT_ONCE)
            for i in range(size):
                self.game.play(&frame.node, frame.moves[first + i].code, &child)
                self.game.key_of(&child, &keys[i])
                if self.scribe is None:
                    __builtin_prefetch(self.table.bucket(self.format, &keys[i]))
                else:
                    self.scribe.facts.prefetch(&keys[i])
            for i in range(size):
                if self.probe(&keys[i], 1 - target, &bounds):
                    if -bounds.upper >= target:
                        return -bounds.upper
                    if -bounds.lower < target:
                        best = max(best, -bounds.lower)
                        continue
                frame.moves[kept] = frame.moves[first + i]
                kept += 1
            first += size
        while kept < how_many:  # the last moves fill the gap
            frame.move_count -= 1
            how_many -= 1
            frame.moves[how_many] = frame.moves[frame.move_count]
        return best

    cdef inline void remember(self, Frame* frame, int target, int bound, u64 work) noexcept nogil:
        cdef uint32_t slot = 0
        cdef bint reached = bound >= target
        if reached:
            frame.lower = bound
        else:
            frame.upper = bound
        if self.scribe is not None:
            work *= ROOT_WEIGHT if frame == self.frames else 1
            slot = self.scribe.conclude(frame, target, work)
        self.store(frame, reached, frame.lesson[reached], slot, work)

    cdef inline void store(
        self, const Frame* frame, bint reached, u128 gift, uint32_t slot, u64 work
    ) noexcept nogil:
        """Put a result in the table that it belongs in, which takes over a hold on `slot`."""
        cdef int bound = frame.lower if reached else frame.upper
        if not lacks_for_a_gift(self.game, &frame.node, reached):
            self.gifts.store(&frame.node, reached, gift, bound, slot, work)
            return
        if self.scribe is not None:
            self.scribe.store(&frame.key, reached, bound, slot, work)
            return
        self.table.store(self.format, &frame.key, Bounds(frame.lower, frame.upper), work)
        self.unreported_stores += 1
        if self.unreported_stores == STORES_PER_REPORT:
            self.unreported_stores = 0
            self.table.expect(STORES_PER_REPORT)

    cdef void take_in(self, const Entry* entry) noexcept nogil:
        """Store a bound that was proven elsewhere."""
        cdef Frame* frame = self.frames
        cdef int target = entry.bound + (not entry.is_lower)
        frame.node = entry.node
        self.look_up(frame, target)
        if _is_open(frame, target):
            self.remember(frame, target, entry.bound, entry.work)
        elif (frame.lower >= target) != entry.is_lower:
            self.table.condemn()

    cdef int certify(self, const Entry* entry) except -1:
        """Write the step for a bound that follows from results already given out."""
        cdef Frame* frame = self.frames
        cdef int target = entry.bound + (not entry.is_lower)
        cdef uint32_t slot
        if self.scribe.has_pinned(entry.node, target, entry.bound):
            return 0
        self.look_up(frame, target)
        if _is_open(frame, target):
            slot = self.scribe.join(frame, target, entry.bound)
            frame.lower = frame.upper = entry.bound
            self.store(frame, entry.is_lower, 0, slot, entry.work)
            return 0
        if (frame.lower >= target) != entry.is_lower:
            self.table.condemn()
        return self.scribe.pin_deciding_bound(frame, target)


cdef inline bint _is_open(const Frame* frame, int target) noexcept nogil:
    return frame.lower < target <= frame.upper


cdef inline bint _has_key(Game game, const Frame* frame) noexcept nogil:
    """Whether some result of the node would go in the transposition table."""
    return lacks_for_a_gift(game, &frame.node, True) or lacks_for_a_gift(game, &frame.node, False)


cdef void _rank_by_ease(Search self, Frame* frame, int target, u64 effort) noexcept nogil:
    """With the care that is due at the top of a proof."""
    self.game.rank_moves(frame, target, frame.move_count)
    move_best_to(frame, 0)
    if frame.moves[0].rank >= SURE:
        return
    rank_again(self, frame, target, CLOSE_CARE)
    if effort:
        effort = max(effort, min(self.ordering.expected_work() // TOP_SHARE, MOST_TOP_EFFORT))
        refine_eases(self, frame, target, effort)
        self.ordering.apply_history(frame)
        self.ordering.favour_known_replies(self, frame, target, 2 * CARE)


cdef dict _ranks_by_code(const Frame* frame):
    return {frame.moves[i].code: frame.moves[i].rank for i in range(frame.move_count)}

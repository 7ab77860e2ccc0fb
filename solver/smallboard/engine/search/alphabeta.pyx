"""The exact search: a fail-soft, null-window alpha-beta, for any game."""

cimport cython
from libc.stdint cimport uint8_t

from smallboard.engine.core.frame cimport (
    INFINITE_MARGIN,
    PASS,
    SURE,
    Bounds,
    Key,
    Move,
    Node,
    is_open,
    move_best_forward,
)
from smallboard.engine.core.game cimport Game, canonical_triple, is_node
from smallboard.engine.core.stack cimport descend, is_stopped, list_open_moves, visit
from smallboard.engine.ordering.picker cimport MovePicker, next_move
from smallboard.engine.parameters cimport (
    CACHE_SHARE,
    PATIENCE,
    PATIENCE_GROWTH,
    WIDENING_FACTOR,
    WIDENING_WORK,
)
from smallboard.engine.search.journal cimport entries_in, read_entry
from smallboard.engine.search.transposition cimport PlainStore, TranspositionTable


cdef enum:
    LOOKUPS_AT_ONCE = 16  # so that the waits for memory overlap


cdef class Search(Scout):
    """One thread's search of one game. Margins and targets are from the mover's side."""

    def __init__(self, Game game not None, TranspositionTable table not None):
        self.use(PlainStore(game, table))

    cdef int use(self, ResultStore store) except -1:
        self.store, self.families = store, self.game.families_in(store)
        self.picker, self.patience = MovePicker(self.game, store, self.families), PATIENCE
        self.game.allow_memory(store.table.families.memory // CACHE_SHARE)
        return 0

    @cython.final
    cdef int prove(self, Frame* frame, int target) noexcept nogil:
        """A result of `target` or more is a lower bound on the margin; any other is an upper bound.

        If `halted` is set on return, the result means nothing, and nothing was stored for it.
        """
        cdef u64 began = self.work, earlier = 0
        cdef int best
        visit(self)

        # Step 1. Cut off by the game's own bounds, or by the tables.
        _look_up(self, frame, target, frame != self.frames)
        if not is_open(frame, target):
            return frame.lower if frame.lower >= target else frame.upper

        # Step 2. Check the limits.
        if self.work >= self.work_limit or is_stopped(self):
            self.halted = True
            return 0

        # Step 3. Generate the moves, but for those whose results are known.
        best = list_open_moves(self, frame, target)
        self.store.explain_dropped_moves()
        best = max(best, self.families.drop_known_moves(frame, target))

        # Step 4. Order them cheaply. Unless that finds an obvious move, try enhanced transposition
        # cutoffs on the leaders, and then order what is left with more care.
        if best < target and self.picker.rank(frame, target):
            if frame.transposes:
                best = max(best, _look_up_children(self, frame, target))
            if best < target:
                earlier = self.picker.refine(self, frame, target)

        # Step 5. Search the moves until one reaches the target. A failure may refute others too.
        best = _search_moves(self, frame, target, best, began, earlier)
        if self.halted:
            return 0

        # Step 6. If all have failed, try to show the same of the node's whole family.
        if best < target:
            best = _widen(self, frame, target, best, began)

        # Step 7. Store the result.
        _remember(self, frame, target, best, self.work - began)
        if self.journal is not None and self.work - began >= self.journal.least_work:
            _note(self, frame, best >= target, best, self.work - began)
        return best

    @cython.final
    cdef void look_up(self, Frame* frame, int target) noexcept nogil:
        """Bound the margin without searching, by the cheapest means first."""
        _look_up(self, frame, target, False)

    @cython.final
    cdef void put(self, const Frame* frame, bint reached, uint32_t slot, u64 work) noexcept nogil:
        """Put a result in the table that it belongs in, which takes over a hold on `slot`."""
        if not self.families.put(frame, reached, slot, work):
            self.store.put(frame, reached, slot, work)

    cdef int check(self) except -1:
        return self.store.check()

    def test(self, tuple triple, int target, u64 budget):
        """Whether the margin is at least `target`, as `prove` gives it.

        None if the search was stopped, or took more than `budget` units of work.
        """
        cdef Frame* frame = self.start(triple)
        cdef int bound
        cdef u64 began = self.work
        self.work_limit, self.halted = self.work + budget, False
        with nogil:
            bound = self.prove(frame, target)
        if not self.halted:
            if bound < target:
                self.picker.history.note_success(frame.node.other, self.work - began)
            self.give_out(frame, target, bound)
        self.check()
        return None if self.halted else bound

    def known(self, tuple triple, int target):
        """Bounds on the margin that need no search, with those near `target` in mind."""
        cdef Frame* frame = self.start(triple)
        self.look_up(frame, target)
        self.give_out_bounds(frame, target)
        self.check()
        return frame.lower, frame.upper

    def securing_child(self, tuple triple, int margin):
        """The canonical child of a move that is known, without searching, to secure `margin`."""
        cdef Frame* frame = self.start(triple)
        cdef Frame* child
        cdef int i
        found = None
        self.game.list_moves(frame)
        for i in range(frame.move_count):
            child = descend(self, frame, frame.moves[i].code)
            self.look_up(child, 1 - margin)
            if -child.upper >= margin:
                found = canonical_triple(self.game, child.node)
                break
        self.check()
        return found

    def record(self, tuple triple, int target, int bound, u64 work):
        """Keep the result of a test that was proven piece by piece."""
        cdef Proven proven = Proven(self.start(triple).node, bound, bound >= target, work)
        _hear_of(self, &proven)
        self.check()
        if self.journal is not None:
            self.journal.note(proven)

    def replay(self, bytes page not None, u64 least_work=0):
        """Take in a page from the journal of another search under the same rules."""
        cdef const uint8_t* data = page
        cdef Py_ssize_t size = entries_in(page, self.game.grid.cells), number
        cdef Proven proven
        with nogil:
            for number in range(size):
                read_entry(data, number, self.game.grid.cells, &proven)
                if not is_node(self.game, &proven.node):
                    raise ValueError("a page of a journal holds a position that cannot be")
                if proven.work >= least_work:
                    _hear_of(self, &proven)
        self.check()

    cdef int take_in(self, const Proven* proven) except -1 nogil:
        """Store a bound that was proven elsewhere."""
        cdef Frame* frame = self.frames
        cdef int target = proven.bound + (not proven.is_lower)
        frame.node = proven.node
        self.look_up(frame, target)
        if is_open(frame, target):
            _remember(self, frame, target, proven.bound, proven.work)
        elif (frame.lower >= target) != proven.is_lower:
            self.store.table.condemn()
        return 0

    cdef int give_out(self, Frame* frame, int target, int bound) except -1:
        """The result of a test of the root is about to be given to the caller."""
        return 0

    cdef int give_out_bounds(self, Frame* frame, int target) except -1:
        """The bounds from a look-up of the root are about to be. They may be weakened."""
        return 0


cdef inline int _hear_of(Search self, const Proven* proven) except -1 nogil:
    if not proven.is_lower:
        self.picker.history.note_success(proven.node.other, proven.work)
    return self.take_in(proven)


cdef inline void _look_up(Search self, Frame* frame, int target, bint loosely) noexcept nogil:
    self.store.begin(frame)
    self.game.assess(frame, target)
    if is_open(frame, target):
        if _recall(self, frame, target):
            return
        self.work += self.game.assess_closely(frame, target)
        if frame.lower > frame.upper:
            self.store.table.condemn()
    if not is_open(frame, target):
        if loosely:
            self.game.loosen(frame, target)
        self.store.explain_bound(frame, target)


cdef inline int _search_moves(
    Search self, Frame* frame, int target, int best, u64 began, u64 earlier
) noexcept nogil:
    """A costly move is left now and then, to be vetted against the rest. Its subtrees are kept.

    `earlier` is the work of a search that left the first move unfinished.
    """
    cdef Move move
    cdef Frame* child
    cdef int bound
    cdef u64 limit = self.work_limit, spent
    cdef bint has_choice
    while frame.move_count and best < target:
        move = next_move(frame)
        child = descend(self, frame, move.code)
        child.is_sifted = move.code != PASS and move.rank < SURE
        has_choice, spent = frame.move_count and move.rank < SURE, earlier + self.work - began
        if has_choice:
            self.work_limit = min(limit, self.work + max(self.patience, PATIENCE_GROWTH * spent))
        bound = -self.prove(child, 1 - target)
        self.work_limit = limit
        if self.halted:
            spent = earlier + self.work - began
            if not has_choice or spent < self.patience:
                break
            self.picker.leave(self, frame, spent)
            if self.work >= limit or is_stopped(self):
                break
            self.halted = False
            self.store.take_back(child.first_cited)
            self.picker.reconsider(self, frame, target, spent)
            continue
        earlier = 0
        best = max(best, bound)
        self.game.learn(frame, child, move.code, bound >= target)
        self.store.explain_dropped_moves()
        if bound >= target and frame.transposes:
            self.picker.history.note_success(child.node.other, self.work - began)
    return best


cdef inline int _widen(Search self, Frame* frame, int target, int bound, u64 began) noexcept nogil:
    """The node's own bound stands if this fails, or if it takes too long."""
    cdef int best = bound, mark
    if not self.game.list_kindred_moves(frame, target, &best):
        return bound
    mark = self.store.mark()
    self.store.explain_dropped_moves()
    best = max(best, self.families.drop_known_moves(frame, target))
    cdef u64 limit = self.work_limit
    self.work_limit = min(limit, self.work + (self.work - began) * WIDENING_FACTOR + WIDENING_WORK)
    best = _search_moves(self, frame, target, best, began, 0)
    cdef bint holds = not self.halted and best < target and self.game.widen(frame)
    self.work_limit, self.halted = limit, False
    if holds:
        return best
    self.store.take_back(mark)
    return bound


cdef inline bint _recall(Search self, Frame* frame, int target) noexcept nogil:
    """Narrow the bounds by the tables, and say whether that decides the node."""
    cdef Bounds bounds
    if not self.families.recall(frame, target):
        if frame.has_key and self.store.probe(&frame.key, target, &bounds):
            frame.lower = max(frame.lower, bounds.lower)
            frame.upper = min(frame.upper, bounds.upper)
    if frame.lower > frame.upper:
        self.store.table.condemn()
    return not is_open(frame, target)


cdef int _look_up_children(Search self, Frame* frame, int target) noexcept nogil:
    """Drop the leading moves that the table decides, and give the best of their bounds."""
    cdef Key keys[LOOKUPS_AT_ONCE]
    cdef Node child
    cdef Bounds bounds
    cdef int best = -INFINITE_MARGIN, first = 0, kept = 0, size, i
    cdef int width = min(self.picker.look_up_width(), frame.move_count)
    if width < frame.move_count:
        move_best_forward(frame, width)
    best = self.families.find_winning_move(frame, target, width)
    if best >= target:
        return best
    while first < width:
        size = min(width - first, LOOKUPS_AT_ONCE)
        for i in range(size):
            self.game.play(&frame.node, frame.moves[first + i].code, &child)
            self.game.key_of(&child, &keys[i])
            self.store.prefetch(&keys[i])
        for i in range(size):
            if self.store.probe(&keys[i], 1 - target, &bounds):
                if -bounds.upper >= target:
                    return -bounds.upper
                if -bounds.lower < target:
                    best = max(best, -bounds.lower)
                    self.families.hear_of_dropped_move(frame, frame.moves[first + i].code)
                    continue
            frame.moves[kept] = frame.moves[first + i]
            kept += 1
        first += size
    while kept < width:  # the last moves fill the gap
        frame.move_count -= 1
        width -= 1
        frame.moves[width] = frame.moves[frame.move_count]
    return best


cdef void _note(Search self, const Frame* frame, bint reached, int bound, u64 work) noexcept nogil:
    """The journal gets the node with its gift on the board, which implies all the rest."""
    cdef Node node = frame.node
    if reached:
        node.other |= self.game.gift_of(frame, reached)
    else:
        node.mover |= self.game.gift_of(frame, reached)
    self.journal.note(Proven(node, bound, reached, work))


cdef inline void _remember(
    Search self, Frame* frame, int target, int bound, u64 work
) noexcept nogil:
    if bound >= target:
        frame.lower = bound
    else:
        frame.upper = bound
    self.put(frame, bound >= target, self.store.conclude(frame, target, work), work)

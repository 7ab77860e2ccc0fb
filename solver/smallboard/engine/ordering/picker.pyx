"""The move picker: it spends effort on a node's order in proportion to the node's cost."""

cimport cython

from smallboard.engine.core.frame cimport SURE, Bounds, Key, Node, move_best_forward
from smallboard.engine.core.game cimport cells_of
from smallboard.engine.core.stack cimport descend, list_open_moves, rank_again, visit
from smallboard.engine.ordering.bookmarks cimport find_bookmark, leave_bookmark
from smallboard.engine.ordering.poll cimport rank_by_polls
from smallboard.engine.ordering.prospect cimport cost_of, refine_eases
from smallboard.engine.ordering.vetting cimport add_strongest, vet
from smallboard.engine.parameters cimport (
    ALL_NODE_DISCOUNT,
    ALL_NODE_ODDS,
    LARGE_WIDTH,
    MOST_ALL_NODE_COST,
    MOST_TOP_EFFORT,
    MOST_VET_EFFORT,
    MOST_WORK_HEEDED,
    OUT_OF_REACH,
    PATIENCE,
    POINT,
    REFUTED_PENALTY,
    REPLIES_WIDTH,
    SMALL_WIDTH,
    TOP_LOOK_UP_WIDTH,
    TOP_SHARE,
    TOP_WIDTH,
    VET_LEADERS,
    VET_LEAST_POLLED,
    VET_POLL_SHARE,
    VET_SHARE,
    VET_STAYING_BONUS,
    WORK_FOR_THE_LARGE_NETWORK,
    WORK_PER_MOVE_RATED,
    WORK_TO_LOOK_UP_ALL,
    WORK_TO_LOOK_UP_REPLIES,
    WORK_TO_RATE_MORE,
)


@cython.final
cdef class MovePicker:
    def __init__(self, Game game not None, ResultStore store not None, Families families not None):
        self.game, self.store, self.families = game, store, families
        self.history = History(game.symmetry, store)
        self.heuristic = HeuristicSearch()

    cdef bint rank(self, Frame* frame, int target) noexcept nogil:
        """Rank the listed moves cheaply. False if the first needs no further thought."""
        if frame.move_count <= 1:
            frame.moves[0].rank = SURE  # a lone move is not sifted
            return False
        self.game.rank_moves(frame, target, SMALL_WIDTH)
        move_best_to(frame, 0)
        return frame.moves[0].rank < SURE

    cdef int look_up_width(self) noexcept nogil:
        """How many of the moves just ranked are worth looking up in the table."""
        return self.game.max_moves if _expected_work(self) >= WORK_TO_LOOK_UP_ALL else SMALL_WIDTH

    cdef u64 refine(self, Stack stack, Frame* frame, int target) noexcept nogil:
        """Improve on the first ranks, by closer ratings and by the proof so far.

        Returns the work of an earlier, unfinished search of the node, if its move is now first.
        """
        cdef u64 work = _expected_work(self)
        cdef bint is_costly = work >= WORK_TO_LOOK_UP_REPLIES
        if frame.move_count <= 1:
            return 0
        if work >= WORK_TO_RATE_MORE:
            self.game.rank_more(
                frame, target, min(work, <u64>MOST_WORK_HEEDED) // WORK_PER_MOVE_RATED
            )
            work = _expected_work(self)
        if work >= WORK_FOR_THE_LARGE_NETWORK:
            rank_again(stack, frame, target, LARGE_WIDTH)
        if frame.transposes:
            _apply_history(self, frame)
            if is_costly:
                _favour_known_replies(self, stack, frame, target, SMALL_WIDTH)
        self.families.favour_known_moves(frame, target)
        return _favour_bookmark(self, stack, frame) if work >= WORK_FOR_THE_LARGE_NETWORK else 0

    cdef void leave(self, Stack stack, Frame* frame, u64 work) noexcept nogil:
        """Put back the move last taken, which is unfinished after this much work on the node."""
        frame.moves -= 1
        frame.move_count += 1
        leave_bookmark(self.store.table, stack, frame, work)

    cdef void reconsider(self, Stack stack, Frame* frame, int target, u64 work) noexcept nogil:
        """Rank the moves afresh, at a node that has taken this much work."""
        if _rank_all(self, stack, frame, target):
            _vet(self, stack, frame, target, work // VET_SHARE)

    cdef void rank_at_the_top(
        self, Stack stack, Frame* frame, int target, u64 effort, u64 poll_effort
    ) noexcept nogil:
        """All the stages, for a node of the proof graph.

        First come polls of at most `poll_effort`, or else a lookahead of at least `effort`. Then
        the candidates are vetted, if either of those shows the node to be costly.
        """
        if not _rank_all(self, stack, frame, target):
            return
        cdef u64 expected = min(_expected_work(self) // TOP_SHARE, <u64>MOST_TOP_EFFORT)
        cdef u64 polled = rank_by_polls(stack, self.store, frame, target, poll_effort)
        if effort and not polled:
            refine_eases(stack, frame, target, max(effort, expected))
        cdef u64 vetting = effort // 2
        if polled >= VET_LEAST_POLLED:
            vetting = max(vetting, min(polled // VET_POLL_SHARE, poll_effort // 2))
        if vetting >= PATIENCE // VET_SHARE and frame.node.mover | frame.node.other:
            _vet(self, stack, frame, target, vetting)
        elif polled or effort:
            _apply_history(self, frame)
            if not polled:  # a poll has looked the replies up
                _favour_known_replies(self, stack, frame, target, TOP_LOOK_UP_WIDTH)


cdef bint _rank_all(MovePicker self, Stack stack, Frame* frame, int target) noexcept nogil:
    """Let the networks rate every move. False if the first needs no further thought."""
    self.game.rank_moves(frame, target, frame.move_count)
    move_best_to(frame, 0)
    if frame.moves[0].rank >= SURE:
        return False
    rank_again(stack, frame, target, TOP_WIDTH)
    return True


cdef void _vet(MovePicker self, Stack stack, Frame* frame, int target, u64 effort) noexcept nogil:
    """The candidates are the easiest moves, given the proof so far, and the strongest."""
    cdef int size = min(frame.move_count, VET_LEADERS), i
    effort = min(effort, <u64>MOST_VET_EFFORT)
    move_best_forward(frame, size)
    cdef int least = frame.moves[size - 1].rank
    for i in range(frame.move_count):
        frame.moves[i].rank += self.history.bonus(_history_mark(self, frame, i))
    _favour_bookmark(self, stack, frame)
    move_best_forward(frame, size)
    size = add_strongest(stack, frame, size, least, effort)
    for i in range(0 if self.families.holds_replies(&frame.node) else size):
        frame.moves[i].rank += _saving(self, stack, frame, i, target)
    vet(self.heuristic, stack, frame, size, target, effort)


cdef u64 _favour_bookmark(MovePicker self, Stack stack, Frame* frame) noexcept nogil:
    """Rank first the move that is partly proven, if there is one, and give its node's work."""
    cdef u64 work = 0
    cdef int place = find_bookmark(self.store.table, stack, frame, &work), best = -SURE, i
    if place >= 0:
        for i in range(frame.move_count):
            best = max(best, frame.moves[i].rank)
        frame.moves[place].rank = best + VET_STAYING_BONUS
    return work


cdef inline u64 _expected_work(MovePicker self) noexcept nogil:
    """What a good order could save, at the node whose moves were last ranked."""
    cdef int cost = self.game.prospect.cost
    if self.game.prospect.odds < ALL_NODE_ODDS:
        cost = min(cost, MOST_ALL_NODE_COST) - ALL_NODE_DISCOUNT
    return (<u64>1) << min(max(cost // POINT, 0), 40)


cdef void _apply_history(MovePicker self, Frame* frame) noexcept nogil:
    cdef u64 marks[SMALL_WIDTH]
    cdef int i, size = min(frame.move_count, SMALL_WIDTH)
    move_best_forward(frame, SMALL_WIDTH)
    # In two loops, so that the waits for memory overlap.
    for i in range(size):
        marks[i] = _history_mark(self, frame, i)
    for i in range(size):
        frame.moves[i].rank += self.history.bonus(marks[i])


cdef inline u64 _history_mark(MovePicker self, const Frame* frame, int place) noexcept nogil:
    return self.history.mark_of(frame.node.mover ^ cells_of(self.game, frame.moves[place].code))


cdef void _favour_known_replies(
    MovePicker self, Stack stack, Frame* frame, int target, int width
) noexcept nogil:
    """Favour the leading moves by how much of their proofs the table already holds."""
    cdef int i
    if self.families.holds_replies(&frame.node):
        return
    move_best_forward(frame, width)
    for i in range(min(width, frame.move_count)):
        if frame.moves[i].rank >= frame.moves[0].rank - OUT_OF_REACH:
            frame.moves[i].rank += _saving(self, stack, frame, i, target)


cdef int _saving(MovePicker self, Stack stack, Frame* frame, int place, int target) noexcept nogil:
    """The bits of cost that are saved by what is known of the strongest replies to a move."""
    cdef Frame* child = descend(stack, frame, frame.moves[place].code)
    cdef Node node
    cdef Key key
    cdef Bounds bounds
    cdef u64 share, whole = 0, left = 0
    cdef int i
    visit(stack)
    list_open_moves(stack, child, 1 - target)
    if child.move_count < 2:
        return 0
    self.game.rank_moves(child, 1 - target, REPLIES_WIDTH)
    move_best_forward(child, REPLIES_WIDTH)
    if child.moves[0].rank >= SURE:
        return -REFUTED_PENALTY
    for i in range(min(child.move_count, REPLIES_WIDTH)):
        self.game.play(&child.node, child.moves[i].code, &node)
        self.game.key_of(&node, &key)
        share = POINT * POINT // (i + 3)
        whole += share
        if self.store.peek(&key, target, &bounds):
            if bounds.upper < target:
                return -REFUTED_PENALTY
            if bounds.lower >= target:
                share //= 7  # the weaker replies, which were not looked up, still cost something
        left += share
    return cost_of(whole) - cost_of(left)

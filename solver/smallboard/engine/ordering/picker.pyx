"""Spends care on the order of a node's moves in proportion to its cost. It proves nothing."""

cimport cython

from smallboard.engine.core.game cimport SURE, Node, cells_of, lacks_for_a_gift, move_best_forward
from smallboard.engine.networks.network cimport POINT
from smallboard.engine.ordering.prospect cimport cost_of
from smallboard.engine.search.transposition cimport Bounds, Key
from smallboard.engine.core.stack cimport descend, rank_again, visit


cdef enum:
    # The expected work at which each kind of care begins to pay.
    WORK_FOR_THE_LARGE_NETWORK = 256
    WORK_TO_RATE_MORE = 512
    WORK_TO_LOOK_UP_REPLIES = 1000
    WORK_TO_LOOK_UP_ALL = 4000
    MOST_WORK_HEEDED = 1000000

cdef enum:
    WORK_PER_MOVE_RATED = 32
    CLOSE_CARE = 16  # how many moves the large network rates
    # If every move will probably be refuted, a good order saves little.
    HOPELESS = -2 * POINT
    MOST_HOPELESS_COST = 20 * POINT
    HOPELESS_DISCOUNT = 6 * POINT
    STRONG_REPLIES = 12
    OUT_OF_REACH = 4 * POINT  # known replies cannot make up for trailing by this much
    REFUTED = 8 * POINT


@cython.final
cdef class Ordering:
    """It reads `scribe`'s facts if there is one, and otherwise `table`."""

    def __init__(self, Game game not None, TranspositionTable table, Scribe scribe):
        self.game, self.table, self.scribe = game, table, scribe
        self.format = table.format_for(game.rules, 2 * game.grid.cells + 2)
        self.history = History(game.symmetry)

    cdef u64 expected_work(self) noexcept nogil:
        """What a good order could save, at the node whose moves were last ranked."""
        cdef int cost = self.game.prospect.cost
        if self.game.prospect.odds < HOPELESS:
            cost = min(cost, MOST_HOPELESS_COST) - HOPELESS_DISCOUNT
        return (<u64>1) << min(max(cost // POINT, 0), 40)

    cdef int moves_to_look_up(self, u64 work) noexcept nogil:
        return self.game.max_moves if work >= WORK_TO_LOOK_UP_ALL else CARE

    cdef void refine(self, Stack stack, Frame* frame, int target, u64 work) noexcept nogil:
        """Improve on the first ranks, as far as `work` makes that worth while."""
        cdef bint is_costly = work >= WORK_TO_LOOK_UP_REPLIES
        if work >= WORK_TO_RATE_MORE:
            self.game.rank_more(frame, target, min(work, MOST_WORK_HEEDED) // WORK_PER_MOVE_RATED)
            work = self.expected_work()
        if work >= WORK_FOR_THE_LARGE_NETWORK:
            rank_again(stack, frame, target, CLOSE_CARE)
        if frame.transposes:
            self.apply_history(frame)
            if is_costly:
                self.favour_known_replies(stack, frame, target, CARE)

    cdef void apply_history(self, Frame* frame) noexcept nogil:
        cdef u64 marks[CARE]
        cdef int i, size = min(frame.move_count, CARE)
        move_best_forward(frame, CARE)
        # In two loops, so that the waits for memory overlap.
        for i in range(size):
            marks[i] = self.history.mark_of(
                frame.node.mover ^ cells_of(self.game, frame.moves[i].code)
            )
        for i in range(size):
            frame.moves[i].rank += self.history.bonus(marks[i])

    cdef void favour_known_replies(
        self, Stack stack, Frame* frame, int target, int how_many
    ) noexcept nogil:
        """Favour the leading moves by how much of their proofs the table already holds."""
        cdef int i
        if lacks_for_a_gift(self.game, &frame.node, True) <= 1:  # those are in the gift table
            return
        move_best_forward(frame, how_many)
        for i in range(min(how_many, frame.move_count)):
            if frame.moves[i].rank >= frame.moves[0].rank - OUT_OF_REACH:
                frame.moves[i].rank += _saving(
                    self, stack, descend(stack, frame, frame.moves[i].code), target
                )


cdef int _saving(Ordering self, Stack stack, Frame* child, int target) noexcept nogil:
    """The bits of cost that are saved by what is known of the strongest replies."""
    cdef Node node
    cdef Key key
    cdef Bounds bounds
    cdef u64 share, whole = 0, left = 0
    cdef int i
    visit(stack)
    self.game.list_open_moves(child, 1 - target)
    stack.work += child.move_count // 8
    if child.move_count < 2:
        return 0
    self.game.rank_moves(child, 1 - target, STRONG_REPLIES)
    move_best_forward(child, STRONG_REPLIES)
    if child.moves[0].rank >= SURE:
        return -REFUTED
    for i in range(min(child.move_count, STRONG_REPLIES)):
        self.game.play(&child.node, child.moves[i].code, &node)
        self.game.key_of(&node, &key)
        share = POINT * POINT // (i + 3)
        whole += share
        if _peek(self, &key, target, &bounds):
            if bounds.upper < target:
                return -REFUTED
            if bounds.lower >= target:
                share //= 7  # the weaker replies, which were not looked up, still cost something
        left += share
    return cost_of(whole) - cost_of(left)


cdef inline bint _peek(Ordering self, const Key* key, int target, Bounds* bounds) noexcept nogil:
    if self.scribe is not None:
        return self.scribe.peek(key, target, bounds)
    return self.table.probe(self.format, key, bounds)

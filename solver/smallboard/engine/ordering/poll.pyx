"""Ranks the first moves of a costly proof by a random sample of their replies. It proves nothing.

The networks know little about a board with two or three stones, and much more two plies on. Where
there are hundreds of replies, the cost of a move depends less on the strongest few than on how many
are hard, how many are mirror images, and how many the table has already answered.
"""

from libc.stdlib cimport qsort

from smallboard.engine.bits cimport count
from smallboard.engine.core.frame cimport (
    INFINITE_RANK,
    PASS,
    SURE,
    Bounds,
    Key,
    Move,
    cap_ranks,
    is_open,
    move_best_forward,
)
from smallboard.engine.core.stack cimport add_mark, descend, is_stopped, list_moves, mark_of, visit
from smallboard.engine.networks.network cimport Prospect, ease_of
from smallboard.engine.ordering.prospect cimport CERTAIN, cost_of, prospect_of, work_of
from smallboard.engine.parameters cimport (
    POINT,
    POLL_CUT,
    POLL_LEAST_BRANCHING,
    POLL_LEAST_COST,
    POLL_LEAST_EFFORT,
    POLL_MOST_MOVES,
    POLL_MOST_STONES,
    POLL_ROUNDS,
    POLL_SHARE,
    POLL_WORK_PER_MOVE,
)


cdef u64 rank_by_polls(
    Stack stack, ResultStore store, Frame* frame, int target, u64 most_effort
) noexcept nogil:
    """The likely work of the node; 0, with the ranks as they were, if it is not worth polls."""
    if (
        most_effort < POLL_LEAST_EFFORT
        or stack.game.max_moves < POLL_LEAST_BRANCHING
        or count(frame.node.mover | frame.node.other) > POLL_MOST_STONES
    ):
        return 0
    # So early, the networks' own figure for the node can be a thousand times too low.
    cdef int cost = _poll(stack, store, frame, 0, target, 2 * POLL_WORK_PER_MOVE).cost
    if cost < POLL_LEAST_COST:
        return 0
    cdef u64 effort = min(work_of(cost) // POINT // POLL_SHARE, most_effort)
    if frame.node.mover | frame.node.other:
        _hold_rounds(stack, store, frame, target, effort // POLL_ROUNDS)
    else:
        _favour_few_replies(stack, frame)
    return work_of(cost) // POINT


cdef void _favour_few_replies(Stack stack, Frame* frame) noexcept nogil:
    """On an empty board even the replies are too early to rate, so they are only counted."""
    cdef Frame* child
    cdef int i
    for i in range(frame.move_count):
        child = descend(stack, frame, frame.moves[i].code)
        list_moves(stack, child)
        _shuffle_distinct(stack, child)
        frame.moves[i].rank = -cost_of(child.move_count * POINT)
        if frame.moves[i].code == PASS:
            frame.moves[i].rank = -INFINITE_RANK


cdef void _hold_rounds(
    Stack stack, ResultStore store, Frame* frame, int target, u64 effort
) noexcept nogil:
    """Each round shares `effort` among its moves, and passes only the best on to the next."""
    cdef int i, worst
    cdef int candidates = _distinct_leaders(stack, frame, effort // POLL_WORK_PER_MOVE)
    cdef Prospect prospect
    for _ in range(POLL_ROUNDS):
        worst = SURE
        for i in range(candidates):
            if is_stopped(stack):
                return
            prospect = _poll(stack, store, frame, i, target, effort // candidates)
            frame.moves[i].rank = ease_of(prospect) if prospect.odds > -CERTAIN else -INFINITE_RANK
            worst = min(worst, frame.moves[i].rank)
        cap_ranks(frame, candidates, worst - 1)
        move_best_forward(frame, candidates)
        candidates = min(candidates, candidates // POLL_CUT + 2)


cdef Prospect _poll(
    Stack stack, ResultStore store, Frame* frame, int place, int target, u64 effort
) noexcept nogil:
    """The prospect of the move at `place`. A pass is taken to fail."""
    if frame.moves[place].code == PASS:
        return Prospect(0, -CERTAIN)
    cdef Frame* child = descend(stack, frame, frame.moves[place].code)
    cdef u64 limit = stack.work + effort, work = 0
    cdef int asked = 0, odds = CERTAIN
    cdef Prospect prospect
    visit(stack)
    stack.game.assess(child, 1 - target)
    if not is_open(child, 1 - target):
        return Prospect(0, CERTAIN if child.upper < 1 - target else -CERTAIN)
    list_moves(stack, child)
    _shuffle_distinct(stack, child)
    while asked < child.move_count and (not asked or stack.work < limit):
        prospect = _answer(stack, store, descend(stack, child, child.moves[asked].code), target)
        work += work_of(prospect.cost) // POINT  # so that the sum cannot overflow
        odds = min(odds, prospect.odds)
        asked += 1
    return Prospect(cost_of(work // asked * POINT) + cost_of(child.move_count * POINT), odds)


cdef Prospect _answer(Stack stack, ResultStore store, Frame* frame, int target) noexcept nogil:
    cdef Key key
    cdef Bounds bounds
    stack.game.key_of(&frame.node, &key)
    if store.peek(&key, target, &bounds) and not bounds.lower < target <= bounds.upper:
        return Prospect(0, CERTAIN if bounds.lower >= target else -CERTAIN)
    return prospect_of(stack, frame, target, 0)


cdef int _distinct_leaders(Stack stack, Frame* frame, u64 most) noexcept nogil:
    """Put the best ranked moves first, without their mirror images, and say how many they are."""
    cdef int marks[POLL_MOST_MOVES]
    cdef int i, found = 0
    move_best_forward(frame, frame.move_count)
    for i in range(frame.move_count):
        if <u64>found == min(most, <u64>POLL_MOST_MOVES):
            break
        if add_mark(marks, found, mark_of(stack, frame, i)):
            frame.moves[found], frame.moves[i] = frame.moves[i], frame.moves[found]
            found += 1
    return found


cdef void _shuffle_distinct(Stack stack, Frame* frame) noexcept nogil:
    """Sort the moves by their marks, and keep one move for each."""
    cdef int i, kept = 1
    for i in range(frame.move_count):
        frame.moves[i].rank = mark_of(stack, frame, i)
    qsort(frame.moves, frame.move_count, sizeof(Move), _compare)
    for i in range(1, frame.move_count):
        if frame.moves[i].rank != frame.moves[kept - 1].rank:
            frame.moves[kept] = frame.moves[i]
            kept += 1
    stack.work += frame.move_count // 4
    frame.move_count = kept


cdef int _compare(const void* first, const void* second) noexcept nogil:
    """It leaves no ties, so that every C library gives the same order."""
    cdef const Move* a = <const Move*>first
    cdef const Move* b = <const Move*>second
    return a.rank - b.rank if a.rank != b.rank else <int>a.code - <int>b.code

"""Vets the candidates at a costly node by the heuristic search. It proves nothing.

Early on a large board the networks cannot tell a move that just reaches its target from one that
just fails, and refuting the wrong one costs as much as proving the right one. The heuristic search
can, for a small part of that work.
"""

from smallboard.engine.core.frame cimport NO_TARGET, SURE, Move, cap_ranks, move_best_forward
from smallboard.engine.core.stack cimport (
    add_mark,
    descend,
    is_stopped,
    list_moves,
    mark_of,
    rank_again,
)
from smallboard.engine.parameters cimport (
    HEURISTIC_SMALL_WIDTH,
    LEAST_CHALLENGE_EFFORT,
    MOST_ROUNDS_EFFORT,
    POINT,
    VET_CHALLENGE_TOLERANCE,
    VET_CHALLENGES,
    VET_DEPTH,
    VET_DOUBT,
    VET_DOUBT_PENALTY,
    VET_ENOUGH,
    VET_HOPELESS,
    VET_KEPT_PERCENT,
    VET_LEADERS,
    VET_MOST_ADDED,
    VET_SLACK_BONUS,
    VET_WORK_PER_MOVE,
)


cdef enum:
    MOST_CANDIDATES = VET_LEADERS + VET_MOST_ADDED

cdef struct Candidate:
    int ease
    int slack  # its margin less the target, in POINTs


cdef int add_strongest(Stack stack, Frame* frame, int size, int rank, u64 effort) noexcept nogil:
    """Add the moves with the best margins to the first `size`, with this rank. Returns the total.

    Their ease may be misjudged, so they need not be among the leaders. Mirror images are left out.
    """
    cdef int marks[MOST_CANDIDATES]
    cdef int most = size + min(effort // VET_WORK_PER_MOVE, <u64>VET_MOST_ADDED), i
    cdef Frame* copy = frame + 1
    copy.node, copy.moves = frame.node, frame.moves + frame.move_count
    list_moves(stack, copy)
    stack.game.rank_moves(copy, NO_TARGET, HEURISTIC_SMALL_WIDTH)
    rank_again(stack, copy, NO_TARGET, 2 * most)
    move_best_forward(copy, 2 * most)
    for i in range(size):
        marks[i] = mark_of(stack, frame, i)
    for i in range(min(copy.move_count, 2 * most)):
        if size == most:
            break
        if add_mark(marks, size, mark_of(stack, copy, i)):
            size += _bring_to(frame, size, Move(copy.moves[i].code, rank))
    return size


cdef bint _bring_to(Frame* frame, int place, Move move) noexcept nogil:
    """False if the move is not among the later ones, as it has been refuted."""
    cdef int i
    for i in range(place, frame.move_count):
        if frame.moves[i].code == move.code:
            frame.moves[i] = frame.moves[place]
            frame.moves[place] = move
            return True
    return False


cdef void vet(
    HeuristicSearch heuristic, Stack stack, Frame* frame, int size, int target, u64 effort
) noexcept nogil:
    """Rank the first `size` moves by their eases and their margins."""
    cdef Candidate candidates[MOST_CANDIDATES]
    _deepen(heuristic, stack, frame, candidates, size, target, effort)
    if effort >= LEAST_CHALLENGE_EFFORT:
        _challenge(heuristic, stack, frame, candidates, size, target, effort)


cdef void _deepen(
    HeuristicSearch heuristic, Stack stack, Frame* frame, Candidate* candidates, int size,
    int target, u64 effort,
) noexcept nogil:
    """Sort the moves, and `candidates` with them, by ever deeper searches of ever fewer.

    A margin drifts with the depth, so moves are compared only at one depth.
    """
    cdef int i, depth, place, aim = target * POINT
    cdef Candidate candidate
    cdef Move move
    cdef u64 began = stack.work, round_began
    effort = min(effort, <u64>MOST_ROUNDS_EFFORT)
    for i in range(size):
        candidates[i] = Candidate(frame.moves[i].rank, 0)
    for depth in range(1, VET_DEPTH):
        round_began = stack.work
        for i in range(size):
            if is_stopped(stack):
                return
            move, candidate, place = frame.moves[i], candidates[i], i
            candidate.slack = -aim - heuristic.search(
                stack, descend(stack, frame, move.code), depth,
                -aim - VET_ENOUGH, VET_HOPELESS - aim, -aim,
            )
            move.rank = _rank_of(candidate)
            while place and frame.moves[place - 1].rank < move.rank:
                frame.moves[place] = frame.moves[place - 1]
                candidates[place] = candidates[place - 1]
                place -= 1
            frame.moves[place], candidates[place] = move, candidate
        cap_ranks(frame, size, frame.moves[size - 1].rank - 1)
        if 2 * stack.work - round_began - began > effort:  # the next would cost about as much
            return
        size = min(size, size * VET_KEPT_PERCENT // 100 + 1)


cdef void _challenge(
    HeuristicSearch heuristic, Stack stack, Frame* frame, Candidate* candidates, int size,
    int target, u64 effort,
) noexcept nogil:
    """Vet many more replies to each leader in turn, until one stands up to them.

    The heuristic search tries only a few, so the rounds favour a move whose refutation it misses.
    """
    cdef Candidate replies[MOST_CANDIDATES]
    cdef u64 limit = stack.work + effort, each = effort // VET_CHALLENGES
    cdef int done = 0, best = -SURE, good_enough = SURE, width
    cdef Frame* child
    while done < size and stack.work < limit and not is_stopped(stack):
        good_enough = min(good_enough, _rank_of(candidates[done]) - VET_CHALLENGE_TOLERANCE)
        if best > good_enough:
            break
        child = descend(stack, frame, frame.moves[done].code)
        list_moves(stack, child)
        if child.move_count:
            width = add_strongest(stack, child, 0, 0, each)
            _deepen(heuristic, stack, child, replies, width, 1 - target, each)
            candidates[done].slack = min(candidates[done].slack, -POINT - replies[0].slack)
        frame.moves[done].rank = _rank_of(candidates[done])
        best = max(best, frame.moves[done].rank)
        done += 1
    if done:
        cap_ranks(frame, done, best - 1)


cdef int _rank_of(Candidate candidate) noexcept nogil:
    """A move loses a few bits of ease for little slack, and many if it may fall short."""
    cdef int slack = min(max(candidate.slack, -VET_HOPELESS), VET_ENOUGH)
    return (
        candidate.ease - VET_SLACK_BONUS * (VET_ENOUGH - slack)
        - VET_DOUBT_PENALTY * max(-slack - VET_DOUBT, 0)
    )

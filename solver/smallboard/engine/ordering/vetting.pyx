"""Vets the candidates at a costly node by the heuristic search. It proves nothing.

Early on a large board the networks cannot tell a move that just reaches its target from one that
just fails, and refuting the wrong one costs as much as proving the right one. The heuristic search
can, for a thousandth of the work.
"""

from smallboard.engine.core.frame cimport NO_TARGET, Move, cap_ranks, move_best_forward
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, mark_of, rank_again
from smallboard.engine.parameters cimport (
    HEURISTIC_SMALL_WIDTH,
    POINT,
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


cdef int add_strongest(Stack stack, Frame* frame, int size, int rank, u64 effort) noexcept nogil:
    """Add the moves with the best margins to the first `size`, with this rank. Returns the total.

    Their ease may be misjudged, so they need not be among the leaders. Mirror images are left out.
    """
    cdef int marks[MOST_CANDIDATES]
    cdef int most = size + min(effort // VET_WORK_PER_MOVE, <u64>VET_MOST_ADDED), i, j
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
        marks[size], j = mark_of(stack, copy, i), 0
        while marks[j] != marks[size]:
            j += 1
        if j == size and _bring_to(frame, size, Move(copy.moves[i].code, rank)):
            size += 1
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
    """Rank the first `size` moves by their eases and their margins, in ever deeper rounds.

    A margin drifts with the depth, so each round compares moves at one depth, and keeps the best.
    """
    cdef int eases[MOST_CANDIDATES]
    cdef int i, depth, place, ease
    cdef Move move
    cdef u64 began = stack.work, round_began
    for i in range(size):
        eases[i] = frame.moves[i].rank
    for depth in range(1, VET_DEPTH):
        round_began = stack.work
        for i in range(size):
            if is_stopped(stack):
                return
            move, ease, place = frame.moves[i], eases[i], i
            move.rank = ease - _penalty(
                heuristic, stack, descend(stack, frame, move.code), target, depth
            )
            while place and frame.moves[place - 1].rank < move.rank:
                frame.moves[place], eases[place] = frame.moves[place - 1], eases[place - 1]
                place -= 1
            frame.moves[place], eases[place] = move, ease
        cap_ranks(frame, size, frame.moves[size - 1].rank - 1)
        if 2 * stack.work - round_began - began > effort:  # the next would cost about as much
            return
        size = min(size, size * VET_KEPT_PERCENT // 100 + 1)


cdef int _penalty(
    HeuristicSearch heuristic, Stack stack, Frame* child, int target, int depth
) noexcept nogil:
    """The bits of ease that a move loses: a few for little slack, and many if it may fall short."""
    cdef int aim = target * POINT
    cdef int slack = -aim - heuristic.search(
        stack, child, depth, -aim - VET_ENOUGH, VET_HOPELESS - aim, -aim
    )
    slack = min(max(slack, -VET_HOPELESS), VET_ENOUGH)
    return VET_SLACK_BONUS * (VET_ENOUGH - slack) + VET_DOUBT_PENALTY * max(-slack - VET_DOUBT, 0)

"""A shallow, narrow alpha-beta over the network's values. It guesses; it proves nothing."""

from smallboard.engine.core.frame cimport INFINITE_RANK, NO_TARGET, cap_ranks, move_best_to
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, rank_again, visit
from smallboard.engine.parameters cimport (
    LOOKAHEAD_CANDIDATES,
    LOOKAHEAD_DEPTH,
    LOOKAHEAD_DOUBT,
    LOOKAHEAD_LARGE_WIDTH,
    LOOKAHEAD_SMALL_WIDTH,
    LOOKAHEAD_WIDTH,
    POINT,
)


cdef int guess(Stack stack, Frame* frame, int depth) noexcept nogil:
    """The mover's likely margin in POINTs, after `depth` moves."""
    return _guess(stack, frame, depth, -INFINITE_RANK, INFINITE_RANK)


cdef void refine_ranks(Stack stack, Frame* frame, u64 effort) noexcept nogil:
    """Look ahead from the best ranked moves, ever deeper, for about `effort` units of work."""
    cdef int candidates = min(frame.move_count, LOOKAHEAD_CANDIDATES), depth, i, best, worst
    cdef u64 began = stack.work
    cdef Frame* child
    if candidates < 2:
        return
    for depth in range(1, LOOKAHEAD_DEPTH):
        if 3 * (stack.work - began) > effort:
            break
        best, worst = -INFINITE_RANK, INFINITE_RANK
        for i in range(candidates):
            move_best_to(frame, i)
        for i in range(candidates):
            child = descend(stack, frame, frame.moves[i].code)
            frame.moves[i].rank = -_guess(stack, child, depth, -INFINITE_RANK, POINT - best)
            best, worst = max(best, frame.moves[i].rank), min(worst, frame.moves[i].rank)
        cap_ranks(frame, candidates, worst - 1)


cdef int _guess(Stack stack, Frame* frame, int depth, int alpha, int beta) noexcept nogil:
    """The mover's likely margin in POINTs; outside the window, only a bound on that guess."""
    visit(stack)
    stack.game.assess(frame, (alpha + beta) // (2 * POINT))
    if frame.lower == frame.upper:
        return frame.lower * POINT
    list_moves(stack, frame)
    stack.game.rank_moves(frame, NO_TARGET, LOOKAHEAD_SMALL_WIDTH)
    rank_again(stack, frame, NO_TARGET, LOOKAHEAD_LARGE_WIDTH)
    move_best_to(frame, 0)
    cdef int best = frame.moves[0].rank, cut = best - LOOKAHEAD_DOUBT, i
    cdef Frame* child
    if depth > 1 and not is_stopped(stack):
        best = -INFINITE_RANK
        for i in range(min(frame.move_count, LOOKAHEAD_WIDTH)):
            move_best_to(frame, i)
            if best >= beta or frame.moves[i].rank < cut:
                break
            child = descend(stack, frame, frame.moves[i].code)
            best = max(best, -_guess(stack, child, depth - 1, -beta, -max(alpha, best)))
    return max(frame.lower * POINT, min(best, frame.upper * POINT))

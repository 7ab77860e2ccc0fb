"""A shallow, narrow alpha-beta over the network's values. It guesses; it proves nothing."""

from smallboard.engine.core.game cimport BEYOND, NO_TARGET, cap_ranks, move_best_to
from smallboard.engine.networks.network cimport POINT
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, rank_again, visit


cdef enum:
    INFINITE = BEYOND * POINT
    DEEPEST = 12
    CANDIDATES = 6  # how many moves have their ranks refined
    WIDTH = 4  # how many moves are followed further down
    CARE = 16
    CLOSE_CARE = 6
    DOUBT = 2 * POINT  # a move ranked this far below the best is not followed


cdef int guess(Stack stack, Frame* frame, int depth) noexcept nogil:
    """The mover's likely margin in POINTs, after `depth` moves."""
    return _guess(stack, frame, depth, -INFINITE, INFINITE)


cdef void refine_ranks(Stack stack, Frame* frame, u64 effort) noexcept nogil:
    """Look ahead from the best ranked moves, ever deeper, for about `effort` units of work."""
    cdef int candidates = min(frame.move_count, CANDIDATES), depth, i, best, worst
    cdef u64 began = stack.work
    if candidates < 2:
        return
    for depth in range(1, DEEPEST):
        if 3 * (stack.work - began) > effort:
            break
        best, worst = -INFINITE, INFINITE
        for i in range(candidates):
            move_best_to(frame, i)
        for i in range(candidates):
            frame.moves[i].rank = -_guess(
                stack, descend(stack, frame, frame.moves[i].code), depth, -INFINITE, POINT - best
            )
            best, worst = max(best, frame.moves[i].rank), min(worst, frame.moves[i].rank)
        cap_ranks(frame, candidates, worst - 1)


cdef int _guess(Stack stack, Frame* frame, int depth, int alpha, int beta) noexcept nogil:
    """The mover's likely margin in POINTs; outside the window, only a bound on that guess."""
    visit(stack)
    stack.game.assess(frame, (alpha + beta) // (2 * POINT))
    if frame.lower == frame.upper:
        return frame.lower * POINT
    list_moves(stack, frame)
    stack.game.rank_moves(frame, NO_TARGET, CARE)
    rank_again(stack, frame, NO_TARGET, CLOSE_CARE)
    move_best_to(frame, 0)
    cdef int best = frame.moves[0].rank, cut = best - DOUBT, i
    if depth > 1 and not is_stopped(stack):
        best = -INFINITE
        for i in range(min(frame.move_count, WIDTH)):
            move_best_to(frame, i)
            if best >= beta or frame.moves[i].rank < cut:
                break
            best = max(best, -_guess(
                stack, descend(stack, frame, frame.moves[i].code), depth - 1, -beta, -max(alpha, best)
            ))
    return max(frame.lower * POINT, min(best, frame.upper * POINT))

"""Looks ahead at what a proof would cost, by sampling its replies. It proves nothing."""

from smallboard.engine.bits cimport __builtin_clzll
from smallboard.engine.core.game cimport PASS, SURE, cap_ranks, move_best_forward, move_best_to
from smallboard.engine.networks.network cimport POINT, ease_of
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, rank_again, visit


cdef enum:
    CERTAIN = 10 * POINT  # the odds of what needs no search
    DEEPEST = 5
    CANDIDATES = 6  # how many moves have their ranks refined
    WIDTH = 2  # how many of the prover's moves are followed further down
    DOUBT = POINT  # a move that trails the best by this much is not followed
    CARE = 16
    CLOSE_CARE = 8
    STRONG_REPLIES = 4  # these are all followed; beyond them, one stands for ever more
    LAST_REPLY = 32
    SHARING = POINT // 2  # what the proofs of the replies save by meeting
    GROWTH = 12  # a round takes about this many times the work of the last


cdef void refine_eases(Stack stack, Frame* frame, int target, u64 effort) noexcept nogil:
    """Look ahead from the best ranked moves, ever deeper, for about `effort` units of work."""
    cdef int candidates = min(frame.move_count, CANDIDATES), depth, i, worst
    cdef u64 began = stack.work
    move_best_forward(frame, candidates)
    for depth in range(1, DEEPEST):
        while candidates and frame.moves[candidates - 1].rank < frame.moves[0].rank - 2 * DOUBT:
            candidates -= 1
        if candidates < 2 or GROWTH * (stack.work - began) > effort or frame.moves[0].rank >= SURE:
            break
        worst = SURE
        for i in range(candidates):
            frame.moves[i].rank = (frame.moves[i].rank + 2 * ease_of(
                prospect_after(stack, descend(stack, frame, frame.moves[i].code), target, depth)
            )) // 3
            worst = min(worst, frame.moves[i].rank)
        cap_ranks(frame, candidates, worst - 1)
        move_best_forward(frame, candidates)


cdef Prospect prospect_after(Stack stack, Frame* child, int target, int depth) noexcept nogil:
    """The prospect of the move that led to `child`, from `depth` replies on."""
    visit(stack)
    stack.game.assess(child, 1 - target)
    if not child.lower < 1 - target <= child.upper:
        return Prospect(0, CERTAIN if child.upper < 1 - target else -CERTAIN)
    list_moves(stack, child)
    stack.game.rank_moves(child, 1 - target, CARE)
    move_best_to(child, 0)
    if child.moves[0].rank >= SURE:
        return Prospect(0, -CERTAIN)
    rank_again(stack, child, 1 - target, CLOSE_CARE)
    if not depth:  # after a pass, which the networks do not rate
        return Prospect(stack.game.prospect.cost, -stack.game.prospect.odds)
    cdef int replies = min(child.move_count, LAST_REPLY), first = 0, share, odds = CERTAIN
    cdef u64 work = _work_of(0) * (1 + child.move_count // 8)
    cdef Prospect prospect
    move_best_forward(child, replies)
    while first < replies:
        share = 1 if first < STRONG_REPLIES else min(first * 2 // 3, replies - first)
        prospect = _prospect(
            stack, descend(stack, child, child.moves[first + share // 3].code), target, depth - 1
        )
        work += share * _work_of(prospect.cost)
        odds = min(odds, prospect.odds)
        first += share
    return Prospect(cost_of(work) - SHARING, odds)


cdef Prospect _prospect(Stack stack, Frame* frame, int target, int depth) noexcept nogil:
    """The cost of the mover's easiest move, and the odds of their likeliest."""
    visit(stack)
    stack.game.assess(frame, target)
    if not frame.lower < target <= frame.upper:
        return Prospect(0, CERTAIN if frame.lower >= target else -CERTAIN)
    list_moves(stack, frame)
    if frame.moves[0].code == PASS:
        return prospect_after(stack, descend(stack, frame, PASS), target, depth)
    stack.game.rank_moves(frame, target, CARE)
    move_best_to(frame, 0)
    if frame.moves[0].rank >= SURE:
        return Prospect(POINT, CERTAIN)
    rank_again(stack, frame, target, CLOSE_CARE)
    if not depth or is_stopped(stack):
        return stack.game.prospect

    cdef Prospect best = Prospect(0, -2 * CERTAIN), prospect
    cdef int i, best_ease = -SURE
    move_best_forward(frame, WIDTH)
    for i in range(min(frame.move_count, WIDTH)):
        if i and frame.moves[i].rank < best_ease - DOUBT // 2:
            break
        prospect = prospect_after(stack, descend(stack, frame, frame.moves[i].code), target, depth)
        if ease_of(prospect) > best_ease:
            best_ease, best.cost = ease_of(prospect), prospect.cost
        best.odds = max(best.odds, prospect.odds)
    return best


# Straight lines between the powers of two, in integers so that every CPU gives the same order.

cdef inline u64 _work_of(int cost) noexcept nogil:
    """In POINTs."""
    cost = min(max(cost, 0), 46 * POINT)
    return <u64>(POINT + cost % POINT) << (cost // POINT)


cdef int cost_of(u64 work) noexcept nogil:
    cdef int bits = __builtin_clzll(POINT) - __builtin_clzll(work)
    return bits * POINT + <int>(work >> bits) - POINT

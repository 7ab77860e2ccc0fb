"""Looks ahead at what a proof would cost, by sampling its replies. It proves nothing."""

from smallboard.engine.bits cimport __builtin_clzll
from smallboard.engine.core.frame cimport (
    PASS,
    SURE,
    cap_ranks,
    is_open,
    move_best_forward,
    move_best_to,
)
from smallboard.engine.core.stack cimport descend, is_stopped, list_moves, rank_again, visit
from smallboard.engine.networks.network cimport ease_of
from smallboard.engine.parameters cimport (
    POINT,
    PROSPECT_CANDIDATES,
    PROSPECT_DEPTH,
    PROSPECT_DOUBT,
    PROSPECT_GROWTH,
    PROSPECT_LARGE_WIDTH,
    PROSPECT_LAST_REPLY,
    PROSPECT_SHARING,
    PROSPECT_SMALL_WIDTH,
    PROSPECT_STRONG_REPLIES,
    PROSPECT_WIDTH,
)


cdef void refine_eases(Stack stack, Frame* frame, int target, u64 effort) noexcept nogil:
    """Look ahead from the best ranked moves, ever deeper, for about `effort` units of work."""
    cdef int candidates = min(frame.move_count, PROSPECT_CANDIDATES), depth, i, worst
    cdef u64 began = stack.work
    move_best_forward(frame, candidates)
    for depth in range(1, PROSPECT_DEPTH):
        worst = frame.moves[0].rank - 2 * PROSPECT_DOUBT
        while candidates and frame.moves[candidates - 1].rank < worst:
            candidates -= 1
        if candidates < 2 or frame.moves[0].rank >= SURE:
            break
        if PROSPECT_GROWTH * (stack.work - began) > effort:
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
    if not is_open(child, 1 - target):
        return Prospect(0, CERTAIN if child.upper < 1 - target else -CERTAIN)
    list_moves(stack, child)
    stack.game.rank_moves(child, 1 - target, PROSPECT_SMALL_WIDTH)
    move_best_to(child, 0)
    if child.moves[0].rank >= SURE:
        return Prospect(0, -CERTAIN)
    rank_again(stack, child, 1 - target, PROSPECT_LARGE_WIDTH)
    if not depth:  # after a pass, which the networks do not rate
        return Prospect(stack.game.prospect.cost, -stack.game.prospect.odds)
    cdef int replies = min(child.move_count, PROSPECT_LAST_REPLY), first = 0, share, odds = CERTAIN
    cdef u64 work = work_of(0) * (1 + child.move_count // 8)
    cdef Prospect prospect
    move_best_forward(child, replies)
    while first < replies:
        share = 1 if first < PROSPECT_STRONG_REPLIES else min(first * 2 // 3, replies - first)
        prospect = prospect_of(
            stack, descend(stack, child, child.moves[first + share // 3].code), target, depth - 1
        )
        work += share * work_of(prospect.cost)
        odds = min(odds, prospect.odds)
        first += share
    return Prospect(cost_of(work) - PROSPECT_SHARING, odds)


cdef Prospect prospect_of(Stack stack, Frame* frame, int target, int depth) noexcept nogil:
    """The cost of the mover's easiest move, and the odds of their likeliest."""
    visit(stack)
    stack.game.assess(frame, target)
    if not is_open(frame, target):
        return Prospect(0, CERTAIN if frame.lower >= target else -CERTAIN)
    list_moves(stack, frame)
    if frame.moves[0].code == PASS:
        return prospect_after(stack, descend(stack, frame, PASS), target, depth)
    stack.game.rank_moves(frame, target, PROSPECT_SMALL_WIDTH)
    move_best_to(frame, 0)
    if frame.moves[0].rank >= SURE:
        return Prospect(POINT, CERTAIN)
    rank_again(stack, frame, target, PROSPECT_LARGE_WIDTH)
    if not depth or is_stopped(stack):
        return stack.game.prospect

    cdef Prospect best = Prospect(0, -2 * CERTAIN), prospect
    cdef int i, best_ease = -SURE
    move_best_forward(frame, PROSPECT_WIDTH)
    for i in range(min(frame.move_count, PROSPECT_WIDTH)):
        if i and frame.moves[i].rank < best_ease - PROSPECT_DOUBT // 2:
            break
        prospect = prospect_after(stack, descend(stack, frame, frame.moves[i].code), target, depth)
        if ease_of(prospect) > best_ease:
            best_ease, best.cost = ease_of(prospect), prospect.cost
        best.odds = max(best.odds, prospect.odds)
    return best


# Straight lines between the powers of two, in integers so that every CPU gives the same order.

cdef u64 work_of(int cost) noexcept nogil:
    """In POINTs."""
    cost = min(max(cost, 0), 46 * POINT)
    return <u64>(POINT + cost % POINT) << (cost // POINT)


cdef int cost_of(u64 work) noexcept nogil:
    cdef int bits = __builtin_clzll(POINT) - __builtin_clzll(work)
    return bits * POINT + <int>(work >> bits) - POINT

"""Samples the tree of a proof without proving it: Knuth's estimate, along several paths at once.

A sample takes for granted which side the test will favour, the prover. Like the coordinator, it
follows the prover's best move, and takes every reply to need a test. It draws a few of those
replies, level by level, and really searches them as far as a leaf's budget goes.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from random import Random
from typing import NamedTuple

from smallboard.engine.search.alphabeta import Search
from smallboard.proof.branch import Branch, branches_of
from smallboard.proof.deadline import TimeUp
from smallboard.proof.graph import Node

_LEAF_WORK = 100_000
_ORDERING_WORK = 50_000
_WORK_PER_LEVEL = 600_000
_MOST_DRAWS_PER_LEVEL = 60
_MOST_MOVES_TRIED = 3
_GOLDEN_STEP = (5**0.5 - 1) / 2  # spreads any number of draws evenly


class Hypothesis(NamedTuple):
    """What a proof is expected to show: that the mover reaches `target`, or does not."""

    node: Node
    target: int
    is_reached: bool


class _CutNode(NamedTuple):
    """A position too big for a leaf, with the prover to move."""

    node: Node
    weight: float
    """How many positions of the whole tree it stands for."""
    moves_tried: int = 0


class _Reply(NamedTuple):
    node: Node
    weight: float
    interest: float
    """In proportion to its chance of being drawn."""
    cut: _CutNode | None
    """Where the prover made the move that this answers."""


def tree_work(search: Search, hypothesis: Hypothesis, random: Random) -> float:
    """One sample of the work in the hypothesis's proof, were its leaves to share nothing.

    Raises TimeUp if `search` is stopped.
    """
    began = search.work
    bound = _test(search, hypothesis.node, hypothesis.target)
    work = float(search.work - began)
    if bound is not None:
        return work
    if hypothesis.is_reached:
        target = hypothesis.target
        replies = _after_best_move(search, _CutNode(hypothesis.node, 1), target)
    else:
        target = 1 - hypothesis.target
        replies = _replies(search, hypothesis.node, hypothesis.target, None)
    while replies:
        level_work, cuts = _sample_level(search, replies, target, random)
        work += level_work
        replies = [reply for cut in cuts for reply in _after_best_move(search, cut, target)]
    return work


def _sample_level(
    search: Search, replies: list[_Reply], target: int, random: Random
) -> tuple[float, list[_CutNode]]:
    """The work of testing all the replies up to a leaf's budget, and the CUT nodes to follow."""
    edges = list(accumulate(reply.interest for reply in replies))
    costs: dict[Node, int] = {}
    bounds: dict[Node, int | None] = {}
    drawn: list[_Reply] = []
    limit, place = search.work + _WORK_PER_LEVEL, random.random()
    while search.work < limit and len(drawn) < _MOST_DRAWS_PER_LEVEL:
        place = (place + _GOLDEN_STEP) % 1
        drawn.append(reply := replies[bisect(edges, place * edges[-1])])
        if reply.node not in costs:
            before = search.work
            bounds[reply.node] = _test(search, reply.node, target)
            costs[reply.node] = search.work - before

    # A reply that refutes the prover's move makes the others needless: the next move is tried.
    refuted = dict.fromkeys(
        reply.cut
        for reply in drawn
        if reply.cut and (bound := bounds[reply.node]) is not None and bound < target
    )
    work = 0.0
    too_big: dict[Node, float] = defaultdict(float)
    for reply in drawn:
        if reply.cut not in refuted:
            weight = reply.weight * edges[-1] / reply.interest / len(drawn)
            work += weight * costs[reply.node]
            if bounds[reply.node] is None:
                too_big[reply.node] += weight
    cuts = [cut._replace(moves_tried=cut.moves_tried + 1) for cut in refuted]
    work += sum(cut.weight * _LEAF_WORK for cut in cuts)
    return work, [*cuts, *(_CutNode(node, weight) for node, weight in too_big.items())]


def _test(search: Search, node: Node, target: int) -> int | None:
    bound = search.test(node, target, _LEAF_WORK)
    if search.stopped:
        raise TimeUp
    return bound


def _after_best_move(search: Search, cut: _CutNode, target: int) -> list[_Reply]:
    if cut.moves_tried < _MOST_MOVES_TRIED:
        for move in _open_moves(search, cut.node, target, _ORDERING_WORK):
            if not _is_refuted(search, move.node, 1 - target):
                return _replies(search, move.node, 1 - target, cut)
    return []


def _is_refuted(search: Search, node: Node, target: int) -> bool:
    children = (child for _, child, _ in search.children(node, 0))
    return any(-search.known(child, 1 - target)[1] >= target for child in children)


def _replies(search: Search, node: Node, target: int, cut: _CutNode | None) -> list[_Reply]:
    """The most promising replies cost the most to refute, so they are drawn more often."""
    weight = cut.weight if cut else 1
    moves = enumerate(_open_moves(search, node, target, 0), start=1)
    return [_Reply(move.node, weight, weight / rank**0.5, cut) for rank, move in moves]


def _open_moves(search: Search, node: Node, target: int, effort: int) -> Iterator[Branch]:
    for branch in branches_of(search, node, effort, target):
        branch.narrow_by_node(*search.known(branch.node, 1 - target))
        if branch.is_open(target):
            yield branch

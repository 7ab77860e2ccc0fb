"""Chooses the leaves to test next, best first. It reads the frontier and changes nothing.

It takes the path that a lone thread would take if every running job went as expected. So threads
stay in one part of the graph, where their proofs meet.
docs/internals/proof-graph.md has the rules.

A goal is expected to be a CUT node, which needs one move to succeed, or an ALL node, which needs
every move refuted. `is_cut` is what its place leads one to expect. Its outlook may say otherwise.
"""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from smallboard.proof.branch import guess_of
from smallboard.proof.goal import CANDIDATES, Goal, Outlook

# A move is left once it has cost this many times its estimate.
OVERRUN = 16
_FEW_THREADS = 4


class Choice(NamedTuple):
    goal: Goal
    ranks: list[int]
    """Of the moves to test in one job."""


def choose(root: Goal, budget: int, threads: int) -> Choice | None:
    """None if all that may well be needed is running."""

    def beneath(goal: Goal, is_cut: bool, at_once: int) -> Choice | None:
        ranks = moves_in_order(goal, is_cut, budget)
        if goal.outlook is Outlook.WINNING or not is_all_node(goal, is_cut):
            ranks = islice(ranks, at_once)
        for rank in ranks:
            if _is_idle(goal, rank):
                more = takewhile(lambda each: _is_idle(goal, each), ranks)
                return Choice(goal, [rank, *islice(more, _batch_size(goal, budget, threads) - 1)])
            child = goal.children[rank]
            if child.branches and child not in seen:
                seen.add(child)
                if choice := beneath(child, are_children_cut(goal, is_cut), at_once):
                    return choice
        return None

    # A second move where one should do is likely to be wasted, so only an idle thread takes it.
    for at_once in (1, 2):
        seen: set[Goal] = set()
        if choice := beneath(root, is_root_cut(root), at_once):
            return choice
    return None


def is_root_cut(root: Goal) -> bool:
    """Whether its mover is expected to reach the target. Beneath it, CUT and ALL alternate."""
    return guess_of(root.branches) >= root.target - 0.5


def are_children_cut(goal: Goal, is_cut: bool) -> bool:
    return not is_cut or goal.outlook is Outlook.LOSING


def is_all_node(goal: Goal, is_cut: bool) -> bool:
    """Whether the goal is expected to fail, and so to need every move refuted."""
    return goal.outlook is Outlook.LOSING or (goal.outlook is Outlook.UNCLEAR and not is_cut)


def moves_in_order(goal: Goal, is_cut: bool, budget: int) -> Iterator[int]:
    """The ranks of the goal's open moves, in the order to work on them."""
    children = goal.children
    if goal.outlook is Outlook.WINNING:
        return (rank for rank, child in children.items() if child.outlook is Outlook.LOSING)
    if not is_cut and goal.outlook is Outlook.LOSING:
        return goal.open_ranks()
    allowance = OVERRUN * max(_estimate(goal), budget) if is_cut else float("inf")
    left = [
        rank for rank, child in children.items() if child.is_discredited or child.work > allowance
    ]
    credible = (rank for rank in goal.open_ranks() if rank not in left)
    if not is_cut or (goal.outlook is Outlook.UNCLEAR and len(left) < CANDIDATES):
        return chain(credible, left)

    # No move stands out any more, so they share the work, and the more promising get more.
    def cost(rank: int) -> int:
        return ((children[rank].work if rank in children else 0) + budget) * (rank + 1)

    return iter(sorted(goal.open_ranks(), key=cost))


def _estimate(goal: Goal) -> float:
    """The most that a position beside this one has cost. With none finished, there is no saying."""
    return max((parent.most_work for parent in goal.parents), default=0) or float("inf")


def _is_idle(goal: Goal, rank: int) -> bool:
    child = goal.children.get(rank)
    return child is None or not (child.branches or child.is_running)


def _batch_size(goal: Goal, budget: int, threads: int) -> int:
    """Enough tests to fill a job. It returns those that it does not reach."""
    size = 1 if goal.recent_work is None else max(int(budget / (goal.recent_work + 1)), 1)
    if threads > _FEW_THREADS:  # short jobs would swamp the coordinator, and later moves cost less
        return max(size, goal.tried)
    # Until the best moves have shown how they go, the choice is worth making again soon.
    return min(size, CANDIDATES) if goal.outlook is Outlook.UNCLEAR else size

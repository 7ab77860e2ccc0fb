"""Chooses the leaves to test next. It reads the frontier and changes nothing.

It takes the path that a lone thread would take if every running job went as expected. So threads
stay in one part of the graph, where their proofs meet.
"""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from smallboard.proof.branch import guess_of
from smallboard.proof.goal import Goal, Outlook

MODE = "narrow"


class Choice(NamedTuple):
    goal: Goal
    ranks: list[int]
    """Of the moves to test in one job."""


def choose(root: Goal, budget: int) -> Choice | None:
    """None if all that is likely to be needed is running."""
    seen: set[Goal] = set()

    def beneath(goal: Goal, is_favoured: bool) -> Choice | None:
        ranks, is_favoured = expected_moves(goal, is_favoured)
        for rank in ranks:
            if _is_idle(goal, rank):
                more = takewhile(lambda each: _is_idle(goal, each), ranks)
                return Choice(goal, [rank, *islice(more, _batch_size(goal, budget) - 1)])
            child = goal.children[rank]
            if child.branches and child not in seen:
                seen.add(child)
                if choice := beneath(child, not is_favoured):
                    return choice
        return None

    return beneath(root, is_root_favoured(root))


def is_root_favoured(root: Goal) -> bool:
    return guess_of(root.branches) >= root.target - 0.5


def expected_moves(goal: Goal, is_favoured: bool) -> tuple[Iterator[int], bool]:
    """The ranks of the moves that the goal is expected to need, and whether it should succeed.

    A goal that succeeds needs one move, and one that fails needs all. `is_favoured` is what the
    goal above expects of it, and holds until its own outlook says otherwise.
    """
    if goal.outlook is Outlook.WINNING:
        ranks = (rank for rank, each in goal.children.items() if each.outlook is Outlook.LOSING)
        return islice(ranks, 1), True
    if MODE == "plain" or (goal.outlook is Outlook.LOSING and MODE != "broad"):
        is_favoured = is_favoured and goal.outlook is not Outlook.LOSING
        return islice(goal.open_ranks(), 1 if is_favoured else None), is_favoured
    if goal.outlook is Outlook.LOSING:
        return _credible_first(goal), False
    if MODE == "role" and not is_favoured:
        return goal.open_ranks(), False
    return islice(_credible_first(goal), 1 if is_favoured else None), is_favoured


def _credible_first(goal: Goal) -> Iterator[int]:
    left = [rank for rank, child in goal.children.items() if child.is_discredited]
    return chain((rank for rank in goal.open_ranks() if rank not in left), left)


def _is_idle(goal: Goal, rank: int) -> bool:
    child = goal.children.get(rank)
    return child is None or not (child.branches or child.is_running)


def _batch_size(goal: Goal, budget: int) -> int:
    """As many tests as should fill a job."""
    if goal.recent_work is None:
        return 1
    return max(int(budget / (goal.recent_work + 1)), 1)

"""Which tests to ask for, and how a limited time is shared between proving and estimating."""

import math
from typing import NamedTuple

from smallboard.search.branch import Branch, Node, bounds_of, favourite_of, guess_of
from smallboard.search.coordinator import Coordinator
from smallboard.search.forecast import refine_estimates
from smallboard.search.goal import Goal

# Tests this far from the estimate are cheaper than the exact one, and give bounds sooner.
_DISTANCES = (32, 16, 8, 4, 2)
_LONGEST_FORECAST = 30.0
_LEAST_BOUNDING = 0.02  # with less, the favourite is often not backed, and a worse move is named


class _Shares(NamedTuple):
    """Seconds for a first try at the proof, then for estimates, and then for bounds."""

    proving: float
    forecasting: float
    bounding: float


class Plan:
    """Narrows the bounds of one node's moves. Its methods raise TimeUp when stopped."""

    def __init__(
        self, coordinator: Coordinator, node: Node, branches: list[Branch], goal: Goal
    ) -> None:
        self._coordinator = coordinator
        self._watch = coordinator.watch
        self._node = node
        self._branches = branches
        self._goal = goal

    def recall(self) -> None:
        """Start from what is known without searching, which may be the whole answer."""
        target, tried = round(guess_of(self._branches)), set()
        while target not in tried:
            tried.add(target)
            self._coordinator.recall(self._branches, target)
            _, upper = self._coordinator.search.known(self._node, target)
            for branch in self._branches:
                branch.narrow(upper=upper)
            if not self._goal.is_met(self._branches):
                target = self._goal.next_target(self._branches)

    def solve(self, is_too_big: bool, every_move: bool) -> None:
        """Meet the goal for the node, or else estimate its best move, or `every_move`."""
        if self._goal.is_met(self._branches):
            return
        shares = _shares(self._watch.remaining, is_too_big)
        with self._watch.allowing(shares.proving):
            target = self._goal.next_target(self._branches)
            self._coordinator.reorder(self._node, self._branches, target)
            self._settle(self._branches)
            return
        self._forecast(self._branches, shares, every_move)
        self._back_favourite()
        self._close_in([self._branches])

    def solve_each_move(self) -> None:
        shares = _shares(self._watch.remaining, is_too_big=False)
        with self._watch.allowing(shares.proving):
            for branch in self._branches:
                self._settle([branch])
            return
        unsolved = [branch for branch in self._branches if branch.lower < branch.upper]
        self._forecast(unsolved, shares, every_move=True)
        self._close_in([[branch] for branch in unsolved])

    def _forecast(self, branches: list[Branch], shares: _Shares, every_move: bool) -> None:
        """It gives up whatever time the proof has overrun."""
        with self._watch.allowing(min(shares.forecasting, self._watch.remaining - shares.bounding)):
            refine_estimates(branches, self._coordinator.threads, self._watch, every_move)

    def _settle(self, branches: list[Branch]) -> None:
        while not self._goal.is_met(branches):
            self._test(branches, self._goal.next_target(branches))

    def _back_favourite(self) -> None:
        """Prove that the move judged best secures as much as any other, so that it can be named."""
        secured, _ = bounds_of(self._branches)
        while (favourite := favourite_of(self._branches)).is_open(secured):
            self._test([favourite], secured)

    def _close_in(self, groups: list[list[Branch]]) -> None:
        """Bound the best of each group from both sides, ever more closely."""
        for distance in _DISTANCES:
            for branches in groups:
                guess = round(guess_of(branches))
                for tried, target in (
                    ([favourite_of(branches)], guess - distance),
                    (branches, guess + distance + 1),
                ):
                    lower, upper = bounds_of(branches)
                    if lower < target <= upper and not self._goal.is_met(branches):
                        self._test(tried, target)
        for branches in groups:
            self._settle(branches)

    def _test(self, branches: list[Branch], target: int) -> None:
        self._watch.check()
        self._coordinator.test(branches, target)


def _shares(seconds: float, is_too_big: bool) -> _Shares:
    if seconds == math.inf:
        return _Shares(seconds, 0.0, 0.0)
    least_bounding = min(0.4 * seconds, _LEAST_BOUNDING)
    if is_too_big:
        forecasting = min(0.75 * seconds, _LONGEST_FORECAST)
        return _Shares(0.15 * seconds, forecasting, max(0.1 * seconds, least_bounding))
    forecasting = min(0.5 * seconds, 0.3 + 0.03 * seconds, _LONGEST_FORECAST)
    bounding = max(0.13 * seconds, least_bounding)
    return _Shares(seconds - forecasting - bounding, forecasting, bounding)

"""MTD(f): narrows the bounds of a position's moves by null-window tests, starting from a guess."""

import math

from smallboard.answer import Answer, Progress
from smallboard.proof import coordinator as dispatching
from smallboard.proof.branch import (
    Branch,
    bounds_of,
    branches_of,
    favourite_of,
    guess_of,
)
from smallboard.proof.goal import Goal
from smallboard.proof.progress import share_proven
from smallboard.proof.selection import is_root_cut
from smallboard.solving.full.root import Root
from smallboard.solving.full.session import Session
from smallboard.solving.request import Aim

# Tests this far from the guess are cheaper than the exact one, and give bounds sooner.
_DISTANCES = (32, 16, 8, 4, 2)
# A long test pauses for them after this much work, and whenever its work has grown by half. They
# get a small share of its likely cost, and a larger share of its cost so far at most.
WORK_BEFORE_BOUNDS = 4_000_000
_SHARE_OF_THE_WHOLE = 0.02
_SHARE_SO_FAR = 0.2
WORK_TO_BACK_A_FAVOURITE = 100_000
_FAR = 6  # a bound this far below the guess tells little
_LEAST_SHARE_TO_JUDGE_BY = 1e-6
# Factors on the time left. The last moves of a test are often far cheaper than its share suggests.
_SOONER, _LATER = 5.0, 3.0


class Driver:
    """Its searching methods raise TimeUp at the deadline."""

    def __init__(self, session: Session, root: Root, aim: Aim, wants_bounds: bool = True) -> None:
        self.aim = aim
        self._in_hand: Goal | None = None
        self._work_before = session.coordinator.work
        self._wants_bounds = wants_bounds
        self._session = session
        self._coordinator = session.coordinator
        self._root = root
        self._node = root.node
        self._branches = root.branches
        self._decay = root.position.game.proof_shape.decay
        self._ordered_for: int | None = None

    def progress(self, answer: Answer) -> Progress:
        """The share of the test in hand that is proven, and the time that the aim still needs."""
        if (goal := self._in_hand) is None:
            return Progress(answer=answer, proof_done=0.0)
        share, work = share_proven(goal, self._decay), self._coordinator.work - self._work_before
        if not (work and goal.work) or not _LEAST_SHARE_TO_JUDGE_BY < share < 1:
            return Progress(answer=answer, proof_done=share)
        whole = goal.work / share / work * answer.seconds
        left = whole * (1 - share)
        # The test from the other side may cost as much again, or next to nothing.
        needs_more = self.aim.needs_more_than(goal.branches, goal.target, is_root_cut(goal))
        seconds_left = left / _SOONER, (left + whole * needs_more) * _LATER
        return Progress(answer=answer, proof_done=share, seconds_left=seconds_left)

    def recall(self) -> None:
        """Start from what is known without searching, which may be the whole answer."""
        target, tried = round(guess_of(self._branches)), set()
        while target not in tried:
            tried.add(target)
            self._coordinator.frontier.recall(self._node, self._branches, target)
            _, upper = self._coordinator.search.known(self._node, target)
            for branch in self._branches:
                branch.narrow(upper=upper)
            if not self.aim.is_met(self._branches):
                target = self.aim.next_target(self._branches)

    def is_open(self, target: int) -> bool:
        """Whether it takes a search to tell if some move reaches `target`."""
        aim = Aim.reaching(target)
        if not aim.is_met(self._branches):
            self._coordinator.frontier.recall(self._node, self._branches, target)
        return not aim.is_met(self._branches)

    def secure(self, target: int, work: float = math.inf) -> None:
        """Find a move that reaches `target`, or that none does, or give up after `work`."""
        if not self.is_open(target):
            return
        self.order_moves(target)
        if work < math.inf:
            self._coordinator.test(self._node, self._branches, target, work)
        else:
            self.settle(self._branches, Aim.reaching(target))

    def prove(self, aim: Aim) -> None:
        """Meet an aim for the position."""
        if not aim.is_met(self._branches):
            if self.order_moves(aim.next_target(self._branches)):
                self.back_favourite(WORK_TO_BACK_A_FAVOURITE)
            self.settle(self._branches, aim)

    def order_moves(self, target: int) -> bool:
        """Put the moves in the order for a large test. False if it is small, or they are in it."""
        deadline, threads = self._coordinator.deadline, self._session.threads
        deadline.check()
        if target == self._ordered_for:
            return False
        work = deadline.affordable_unchecked(dispatching.INLINE_WORK)
        if self._coordinator.search.test(self._node, target, work) is not None:
            return False
        deadline.check()
        effort = deadline.affordable(dispatching.LEAST_BUDGET // 6)
        poll_effort = self._coordinator.poll_effort
        (in_order,) = threads.run(
            lambda search: branches_of(search, self._node, effort, target, poll_effort), 1, deadline
        )
        by_node = {branch.node: branch for branch in self._branches}
        for place, ordered in enumerate(in_order):
            self._branches[place] = by_node[ordered.node]
            self._branches[place].estimate = ordered.estimate
        self._ordered_for = target
        return True

    def settle(self, branches: list[Branch], aim: Aim | None = None) -> None:
        """Meet an aim, by default the request's, for the best of these moves."""
        aim = self.aim if aim is None else aim
        while not aim.is_met(branches):
            self._coordinator.deadline.check()
            target = aim.next_target(branches)
            with self._coordinator.testing(self._node, branches, target) as goal:
                self._in_hand = goal
                try:
                    self._finish(goal, branches)
                finally:
                    self._in_hand = None

    def back_favourite(self, work: float) -> None:
        """Prove that the move judged best secures as much as any other, so that it can be named."""
        if self._root.follows_table:  # then that move is named
            return
        secured, _ = bounds_of(self._branches)
        while (favourite := favourite_of(self._branches)).is_open(secured):
            if not self._coordinator.test(self._node, [favourite], secured, work):
                return

    def waive_far_bounds(self, to_win: float) -> None:
        """Forget that other moves secure more than the favourite, if that is too little to matter.

        It can then be named without the cost of backing it.
        """
        secured, _ = bounds_of(self._branches)
        favourite = favourite_of(self._branches)
        if favourite.lower < secured < min(favourite.guess - _FAR, to_win):
            for branch in self._branches:
                if branch.lower > favourite.lower:
                    branch.lower = favourite.lower

    def close_in(self, groups: list[list[Branch]]) -> None:
        """Bound the best of each group from both sides, ever more closely."""
        for distance in _DISTANCES:
            for branches in groups:
                for side in (-1, 1):
                    if test := self._test_at(branches, side, distance):
                        self._coordinator.deadline.check()
                        self._coordinator.test(self._node, *test)
        for branches in groups:
            self.settle(branches)

    def _finish(self, goal: Goal, branches: list[Branch]) -> None:
        if not self._wants_bounds:
            self._coordinator.advance(goal)
        spent = 0
        while not self._coordinator.advance(goal, max(WORK_BEFORE_BOUNDS, goal.work // 2)):
            share = max(share_proven(goal, self._decay), _SHARE_OF_THE_WHOLE / _SHARE_SO_FAR)
            spent += self._bound_from_afar(
                goal, branches, _SHARE_OF_THE_WHOLE * goal.work / share - spent
            )
            self.back_favourite(WORK_TO_BACK_A_FAVOURITE)

    def _bound_from_afar(self, goal: Goal, branches: list[Branch], work: float) -> int:
        """Close in for up to this much work, half on each side. Returns what it took."""
        began = self._coordinator.work
        for side, limit in ((1, began + work / 2), (-1, began + work)):
            for distance in _DISTANCES:
                left = limit - self._coordinator.work
                test = self._test_at(branches, side, distance)
                if left > 0 and test and test[1] != goal.target:
                    self._coordinator.test(self._node, *test, left)
        return self._coordinator.work - began

    def _test_at(
        self, branches: list[Branch], side: int, distance: int
    ) -> tuple[list[Branch], int] | None:
        """The moves and the target that should give a bound this far above or below the guess."""
        lower, upper = bounds_of(branches)
        target = round(guess_of(branches)) + side * distance + (side > 0)
        if not lower < target <= upper or self.aim.is_met(branches):
            return None
        return branches if side > 0 else [favourite_of(branches)], target

"""Turns the share of a test that is proven into the time that its question still needs."""

from smallboard.answer import Answer, Progress
from smallboard.proof.coordinator import Coordinator
from smallboard.proof.selection import is_root_favoured
from smallboard.solving.driver import Driver

_LEAST_SHARE = 1e-6
# Factors. The last moves of a test are often far cheaper than the share suggests.
_SOONER, _LATER = 5.0, 3.0


class TimeLeft:
    def __init__(self, driver: Driver, coordinator: Coordinator) -> None:
        self._driver = driver
        self._coordinator = coordinator
        self._work_before = coordinator.work

    def progress(self, answer: Answer) -> Progress:
        if self._driver.in_hand is None:
            return Progress(answer=answer, proof_done=0.0)
        goal, branches = self._driver.in_hand
        share = self._driver.share_proven()
        speed = (self._coordinator.work - self._work_before) / answer.seconds
        if not (speed and goal.work) or not _LEAST_SHARE < share < 1:
            return Progress(answer=answer, proof_done=share)
        whole = goal.work / share / speed
        left = whole * (1 - share)
        # The test from the other side may cost as much again, or next to nothing.
        needs_more = self._driver.aim.needs_more_than(branches, goal.target, is_root_favoured(goal))
        most = left + whole * needs_more
        return Progress(
            answer=answer, proof_done=share, seconds_left=(left / _SOONER, most * _LATER)
        )

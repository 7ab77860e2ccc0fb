"""Turns the share of a test that is proven into the time that its request still needs."""

from smallboard.answer import Answer, Progress
from smallboard.proof.selection import is_root_cut
from smallboard.solving.full.driver import Driver

_LEAST_SHARE = 1e-6
# Factors. The last moves of a test are often far cheaper than the share suggests.
_SOONER, _LATER = 5.0, 3.0


def progress_of(driver: Driver, answer: Answer, work: int) -> Progress:
    """`work` is that of all the search's jobs so far."""
    if driver.in_hand is None:
        return Progress(answer=answer, proof_done=0.0)
    (goal, branches), share = driver.in_hand, driver.share_proven()
    if not (work and goal.work) or not _LEAST_SHARE < share < 1:
        return Progress(answer=answer, proof_done=share)
    whole = goal.work / share / work * answer.seconds
    left = whole * (1 - share)
    # The test from the other side may cost as much again, or next to nothing.
    most = left + whole * driver.aim.needs_more_than(branches, goal.target, is_root_cut(goal))
    return Progress(answer=answer, proof_done=share, seconds_left=(left / _SOONER, most * _LATER))

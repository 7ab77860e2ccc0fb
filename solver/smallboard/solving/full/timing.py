"""Time management: how a limit is shared between securing, proving, estimating and bounding."""

import math
from contextlib import AbstractContextManager
from typing import NamedTuple

from smallboard.proof.deadline import Deadline

# A limit on nodes is shared out as the seconds that it would last at this pace, on any machine.
_NODES_PER_SECOND = 200_000
_SECURING = 0.9  # the rest is enough for an estimate, and a move to go with it
_BRIEF_SECONDS = 0.1
_LONGEST_ESTIMATING = 30.0
_TOO_SHORT_TO_TRY = 0.5  # on a board that is too big, a try would only get its moves in order
_LEAST_BOUNDING = 0.02  # with less, the favourite is often not backed, and a worse move is named


class Shares(NamedTuple):
    """Seconds for a first try at the proof, then for estimates, and then for bounds."""

    proving: float
    estimating: float
    bounding: float

    def estimating_within(self, seconds: float) -> float:
        """It gives up whatever the proof has overrun."""
        return min(self.estimating, seconds - self.bounding)


def shares_of(seconds: float, is_too_big: bool) -> Shares:
    if seconds == math.inf:
        return Shares(seconds, seconds, 0.0)
    if is_too_big:
        proving = 0.15 * max(seconds - _TOO_SHORT_TO_TRY, 0)
        bounding = 0.1 * seconds
        return Shares(proving, min(seconds - proving - bounding, _LONGEST_ESTIMATING), bounding)
    estimating = min(0.5 * seconds, 0.3 + 0.03 * seconds, _LONGEST_ESTIMATING)
    bounding = max(0.13 * seconds, min(0.4 * seconds, _LEAST_BOUNDING))
    return Shares(seconds - estimating - bounding, estimating, bounding)


def securing(deadline: Deadline) -> AbstractContextManager[None]:
    """A block that may take nearly all that is left."""
    return deadline.allowing(_SECURING * deadline.remaining, _SECURING * deadline.nodes_left)


def briefly(deadline: Deadline) -> AbstractContextManager[None]:
    """A block too short for a person to notice."""
    return deadline.allowing(_BRIEF_SECONDS)


class Schedule:
    """Shares out what is left now. Seconds and nodes go apart, so that neither sways the other."""

    def __init__(self, deadline: Deadline, is_too_big: bool) -> None:
        self._deadline = deadline
        self._of_time = shares_of(deadline.remaining, is_too_big)
        self._of_nodes = shares_of(deadline.nodes_left / _NODES_PER_SECOND, is_too_big)

    def proving(self) -> AbstractContextManager[None]:
        nodes = self._of_nodes.proving * _NODES_PER_SECOND
        return self._deadline.allowing(self._of_time.proving, nodes)

    def estimating(self) -> AbstractContextManager[None]:
        deadline = self._deadline
        share = self._of_nodes.estimating_within(deadline.nodes_left / _NODES_PER_SECOND)
        seconds = self._of_time.estimating_within(deadline.remaining)
        return deadline.allowing(seconds, share * _NODES_PER_SECOND)

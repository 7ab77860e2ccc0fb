"""What a caller asks about one position, and when that is met."""

import math
from typing import NamedTuple, Self

from smallboard.answer import Outcome, outcome_of
from smallboard.games.position import Position
from smallboard.proof.branch import Branch, bounds_of, guess_of
from smallboard.proof.graph import INFINITE_MARGIN

WHOLE_WINDOW = (-INFINITE_MARGIN, INFINITE_MARGIN)


class Aim(NamedTuple):
    """The exact margin of the best of some moves, or only which side of a `level` it is on."""

    level: float | None = None

    @classmethod
    def reaching(cls, target: int) -> Self:
        """One test: is the margin at least `target`?"""
        return cls(target - 0.5)

    @property
    def window(self) -> tuple[int, int]:
        """Alpha and beta. The aim is met by equal bounds, or bounds that leave this window."""
        if self.level is None:
            return WHOLE_WINDOW
        return math.ceil(self.level) - 1, math.floor(self.level) + 1

    def is_met(self, branches: list[Branch]) -> bool:
        return not branches or self.is_met_by(*bounds_of(branches))

    def is_met_by(self, lower: int, upper: int) -> bool:
        if self.level is None:
            return lower == upper
        return outcome_of(lower, upper, self.level) is not Outcome.UNKNOWN

    def next_target(self, branches: list[Branch]) -> int:
        (lower, upper), (alpha, beta) = bounds_of(branches), self.window
        target = min(max(round(guess_of(branches)), alpha + 1), beta)
        return min(max(target, lower + 1), upper)

    def needs_more_than(self, branches: list[Branch], target: int, is_reached: bool) -> bool:
        """Whether another test must follow one that has this result."""
        lower, upper = bounds_of(branches)
        return not self.is_met_by(*((target, upper) if is_reached else (lower, target - 1)))


class Request(NamedTuple):
    """Its maker has checked it. The limits on answering it are a `Deadline`."""

    position: Position
    komi: float = 0.0
    level: float | None = None
    """If given, it is enough to prove which side of this the score is on."""
    line: bool = True
    every_move: bool = False
    """Whether the answer is to be an `Analysis`. The next two are only for one."""
    move_lines: bool = False
    top: int | None = None
    wants_bounds: bool = True
    """Whether the bounds so far are of use, if the answer is cut short."""

    @classmethod
    def at_least(cls, position: Position, score: int) -> Self:
        return cls(position, level=score - 0.5, line=False)

    @property
    def aim(self) -> Aim:
        return Aim(None if self.level is None else self.position.to_move.sign * self.level)

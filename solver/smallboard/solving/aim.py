"""What a question asks to have proven, and so which test comes next."""

import math
from typing import NamedTuple

from smallboard.answer import Outcome, outcome_of
from smallboard.proof.branch import Branch, bounds_of, guess_of


class Aim(NamedTuple):
    """The exact margin of the best of some moves, or only which side of a `level` it is on."""

    level: float | None = None

    @classmethod
    def reaching(cls, target: int) -> "Aim":
        """One test: is the margin at least `target`?"""
        return cls(target - 0.5)

    def is_met(self, branches: list[Branch]) -> bool:
        return not branches or self.is_met_by(*bounds_of(branches))

    def is_met_by(self, lower: int, upper: int) -> bool:
        if self.level is None:
            return lower == upper
        return outcome_of(lower, upper, self.level) is not Outcome.UNKNOWN

    def next_target(self, branches: list[Branch]) -> int:
        lower, upper = bounds_of(branches)
        target = round(guess_of(branches))
        if self.level is not None:
            target = min(max(target, math.ceil(self.level)), math.floor(self.level) + 1)
        return min(max(target, lower + 1), upper)

    def needs_more_than(self, branches: list[Branch], target: int, is_reached: bool) -> bool:
        """Whether another test must follow one that has this result."""
        lower, upper = bounds_of(branches)
        return not self.is_met_by(*((target, upper) if is_reached else (lower, target - 1)))

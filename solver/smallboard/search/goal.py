"""What a question asks to have proven, and so which test comes next."""

import math
from typing import NamedTuple

from smallboard.answer import Outcome, outcome_of
from smallboard.search.branch import Branch, bounds_of, guess_of


class Goal(NamedTuple):
    """The exact margin of the best of some moves, or only its outcome."""

    level: float
    """The margin that is a draw for the side making the moves."""
    outcome_only: bool

    def is_met(self, branches: list[Branch]) -> bool:
        return not branches or self.is_met_by(*bounds_of(branches))

    def is_met_by(self, lower: int, upper: int) -> bool:
        if self.outcome_only:
            return outcome_of(lower, upper, self.level) is not Outcome.UNKNOWN
        return lower == upper

    def next_target(self, branches: list[Branch]) -> int:
        lower, upper = bounds_of(branches)
        target = round(guess_of(branches))
        if self.outcome_only:
            target = min(max(target, math.ceil(self.level)), math.floor(self.level) + 1)
        return min(max(target, lower + 1), upper)

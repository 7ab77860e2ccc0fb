"""A value as one side sees it, so that more is always better."""

from typing import NamedTuple, Self

from smallboard.answer import Value, outcome_of
from smallboard.games.grid import Side


class Margins(NamedTuple):
    """Proven bounds on a side's lead, and the likeliest lead."""

    lower: int
    upper: int
    guess: float

    @classmethod
    def of(cls, value: Value, side: Side) -> Self:
        guess = value.lower if value.estimate is None else value.estimate
        lower, upper = sorted((side.sign * value.lower, side.sign * value.upper))
        return cls(lower, upper, side.sign * guess)

    def value(self, side: Side, komi: float) -> Value:
        """The inverse of `of`, with the guess brought within the bounds."""
        lower, upper = sorted((side.sign * self.lower, side.sign * self.upper))
        guess = min(max(side.sign * self.guess, lower), upper)
        return Value(
            lower=lower,
            upper=upper,
            outcome=outcome_of(lower, upper, komi),
            estimate=None if lower == upper else round(guess, 1) + 0.0,
        )

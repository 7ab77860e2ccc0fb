"""A value as one side sees it, so that more is always better."""

from typing import NamedTuple, Self

from smallboard.answer import Value
from smallboard.games.grid import Side
from smallboard.solving.findings import value_fields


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
        return Value(**value_fields(side, *self, komi))

"""What a table says of one position, and how it is asked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from smallboard.games.grid import Cell, Side
from smallboard.games.move import Move
from smallboard.games.position import Position


class Bounds(NamedTuple):
    """Proven bounds on a score: Black's points minus White's."""

    lower: int
    upper: int

    @property
    def score(self) -> int | None:
        """The score, if the bounds meet."""
        return self.lower if self.lower == self.upper else None


def for_side(side: Side, bounds: Bounds) -> Bounds:
    """Turn bounds on the score into bounds on this side's margin, or back."""
    return bounds if side is Side.BLACK else Bounds(-bounds.upper, -bounds.lower)


class TableKey(NamedTuple):
    """A position in any orientation. Cell (column, row) is bit row * width + column."""

    mover: int
    other: int
    passes: int
    side: Side

    @classmethod
    def of(cls, position: Position) -> TableKey:
        side, width = position.to_move, position.size.width
        mover, other = (
            sum(1 << (row * width + column) for column, row in position.stones(owner))
            for owner in (side, side.opponent)
        )
        return cls(mover, other, position.passes, side)

    @property
    def stones(self) -> int:
        return (self.mover | self.other).bit_count()


class Entry(NamedTuple):
    bounds: Bounds
    best_moves: tuple[Move, ...] = ()
    """Those known to be best."""
    line: tuple[Move, ...] = ()
    """With a score, best play. Without, a move that secures the mover's bound; and in format 2
    perhaps the rest of a game that stays within the bounds, which need not be best play.
    """

    def turned(self, image: Mapping[Cell, Cell]) -> Entry:
        """The entry of the position's image under a symmetry."""

        def turn(moves: Iterable[Move]) -> list[Move]:
            return [
                Move(place and image[place], start and image[start], end and image[end])
                for place, start, end in moves
            ]

        return Entry(
            self.bounds, tuple(sorted(turn(self.best_moves), key=str)), tuple(turn(self.line))
        )

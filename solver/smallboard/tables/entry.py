"""What a table says of one position, and how it is asked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from smallboard.games.grid import Cell, Side, Size, cells
from smallboard.games.move import Move
from smallboard.games.position import Position, unchecked_position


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


def intersection(found: Iterable[Bounds]) -> Bounds | None:
    """What several bounds on one value show together; None if they contradict each other."""
    lowers, uppers = zip(*found, strict=True)
    lower, upper = max(lowers), min(uppers)
    return Bounds(lower, upper) if lower <= upper else None


class TableKey(NamedTuple):
    """A position in any orientation. Cell (column, row) is bit row * width + column."""

    mover: int
    other: int
    passes: int
    side: Side

    @classmethod
    def of(cls, position: Position) -> TableKey:
        side, bit_of = position.to_move, _bits_by_cell(position.size).__getitem__
        black, white = sum(map(bit_of, position.black)), sum(map(bit_of, position.white))
        mover, other = (black, white) if side is Side.BLACK else (white, black)
        return cls(mover, other, position.passes, side)

    @property
    def node(self) -> tuple[int, int, int]:
        """The position without its colours, which the rules treat alike."""
        return self.mover, self.other, self.passes

    @property
    def stones(self) -> int:
        return (self.mover | self.other).bit_count()

    def position(self, start: Position) -> Position:
        """The inverse of `of`, under the rules of `start`. It is not checked."""
        by_bit = cells(start.size)
        mover, other = (frozenset(by_bit[bit] for bit in bits_of(each)) for each in self[:2])
        black, white = (mover, other) if self.side is Side.BLACK else (other, mover)
        return unchecked_position(start.game, start.size, black, white, self.side, self.passes)


@cache
def _bits_by_cell(size: Size) -> dict[Cell, int]:
    return {cell: 1 << bit for bit, cell in enumerate(cells(size))}


def bits_of(stones: int) -> Iterator[int]:
    while stones:
        yield (bit := stones.bit_length() - 1)
        stones ^= 1 << bit


class Entry(NamedTuple):
    bounds: Bounds
    best_moves: tuple[Move, ...] = ()
    """Those known to be best."""
    line: tuple[Move, ...] = ()
    """With a score, best play, as far as the table has it. Without, a move that secures the mover's
    bound, if it has one; in format 2 the rest of a game within the bounds may follow.
    """

    @property
    def has_line_of_play(self) -> bool:
        """A lone move without a score secures the mover's bound, and says nothing of the other."""
        return self.bounds.score is not None or len(self.line) > 1

    def turned(self, image: Mapping[Cell, Cell]) -> Entry:
        """The entry of the position's image under a symmetry."""
        best_moves = sorted(turned_moves(self.best_moves, image), key=str)
        return Entry(self.bounds, tuple(best_moves), turned_moves(self.line, image))


class Reading(NamedTuple):
    """What some tables together say of a position, from its mover's side."""

    margins: Bounds
    move: Move | None = None
    """One that secures the lower bound: a strategy's if possible, as that leads to more entries."""
    line: tuple[Move, ...] = ()
    """With a score, best play as far as they have it. It need not begin with `move`."""


def turned_moves(moves: Iterable[Move], image: Mapping[Cell, Cell]) -> tuple[Move, ...]:
    return tuple(
        Move(place and image[place], start and image[start], end and image[end])
        for place, start, end in moves
    )

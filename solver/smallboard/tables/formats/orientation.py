"""Turns a position into the least of its images: by the mover's stones, then by the other's."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from smallboard.games.grid import Cell, Size, cells, symmetries
from smallboard.games.position import Position
from smallboard.tables.entry import TableKey


class Symmetry(NamedTuple):
    into: Mapping[Cell, Cell]
    """From a position's cells to those of its image."""
    back: Mapping[Cell, Cell]


class Orientation:
    """One long number holds all of a position's images, so a stone is placed in all at once."""

    def __init__(self, size: Size) -> None:
        self._area, turns = size.area, symmetries(size)
        self._shifts = [2 * size.area * turn for turn in range(len(turns))]
        self._images = [
            sum(
                1 << shift + turn[cell].row * size.width + turn[cell].column
                for shift, turn in zip(self._shifts, turns, strict=True)
            )
            for cell in cells(size)
        ]
        self._symmetries = [Symmetry(turn, {turn[cell]: cell for cell in turn}) for turn in turns]

    def fold(self, key: TableKey) -> tuple[tuple[int, int, int], Symmetry]:
        """The `node` of the least image, and the symmetry that gives it."""
        mover, other, passes, _ = key
        area = self._area
        packed, mask = self._spread(mover) << area | self._spread(other), (1 << 2 * area) - 1
        images = [packed >> shift & mask for shift in self._shifts]
        least = min(images)
        node = least >> area, least & (1 << area) - 1, passes
        return node, self._symmetries[images.index(least)]

    def _spread(self, stones: int) -> int:
        images, spread = self._images, 0
        while stones:
            bit = stones.bit_length() - 1
            spread |= images[bit]
            stones ^= 1 << bit
        return spread


orientation_of = cache(Orientation)


def folded(position: Position) -> tuple[TableKey, Symmetry]:
    node, symmetry = orientation_of(position.size).fold(TableKey.of(position))
    return TableKey(*node, position.to_move), symmetry


def class_of(position: Position) -> TableKey:
    """The least image, which stands for all of them."""
    return folded(position)[0]

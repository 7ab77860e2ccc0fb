"""Sides, cells and board sizes."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

MIN_SIDE = 2
MAX_SIDE = 9
COLUMN_LETTERS = "abcdefghi"

Step = tuple[int, int]
ORTHOGONAL: tuple[Step, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
ALL_DIRECTIONS: tuple[Step, ...] = (*ORTHOGONAL, (1, 1), (-1, 1), (-1, -1), (1, -1))


class Side(StrEnum):
    """A player. Black moves first."""

    BLACK = "black"
    WHITE = "white"

    @property
    def opponent(self) -> Side:
        return Side.WHITE if self is Side.BLACK else Side.BLACK

    @property
    def sign(self) -> int:
        """Multiplies a score to give this side's margin: 1 for Black, -1 for White."""
        return 1 if self is Side.BLACK else -1


class Cell(NamedTuple):
    """A cell, counted from zero at the bottom left: ``Cell(0, 0)`` is a1."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"{chr(ord('a') + self.column)}{self.row + 1}"


class Size(NamedTuple):
    """A board's width and height."""

    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    @property
    def area(self) -> int:
        return self.width * self.height


def on_board(size: Size, cell: Cell) -> bool:
    return 0 <= cell.column < size.width and 0 <= cell.row < size.height


@cache
def cells(size: Size) -> tuple[Cell, ...]:
    """Every cell, row by row from a1."""
    return tuple(Cell(column, row) for row in range(size.height) for column in range(size.width))


@cache
def cell_at(size: Size) -> dict[tuple[int, int], Cell]:
    """Each of `cells`, by its column and row."""
    return {cell: cell for cell in cells(size)}


def _walk(size: Size, cell: Cell, step: Step) -> Iterator[Cell]:
    while on_board(size, cell := Cell(cell.column + step[0], cell.row + step[1])):
        yield cell


@cache
def rays(size: Size, cell: Cell, steps: tuple[Step, ...]) -> tuple[tuple[Cell, ...], ...]:
    """For each direction that stays on the board, the cells from `cell` to the edge."""
    return tuple(ray for step in steps if (ray := tuple(_walk(size, cell, step))))


@cache
def neighbours(size: Size, cell: Cell, steps: tuple[Step, ...]) -> frozenset[Cell]:
    return frozenset(ray[0] for ray in rays(size, cell, steps))


@cache
def symmetries(size: Size) -> tuple[dict[Cell, Cell], ...]:
    """The turns and reflections that map the board onto itself, the identity first."""

    def image(cell: Cell, transpose: bool, flip: bool, mirror: bool) -> Cell:
        column = size.width - 1 - cell.column if mirror else cell.column
        row = size.height - 1 - cell.row if flip else cell.row
        return Cell(row, column) if transpose else Cell(column, row)

    return tuple(
        {cell: image(cell, transpose, flip, mirror) for cell in cells(size)}
        for transpose in ((False, True) if size.width == size.height else (False,))
        for flip in (False, True)
        for mirror in (False, True)
    )

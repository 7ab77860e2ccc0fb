"""Names a class of symmetric positions as text tables do: by the member that sorts first."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from smallboard.games.grid import Cell, Side, Size, symmetries
from smallboard.games.notation import EMPTY_MARK, MARKS
from smallboard.tables.entry import TableKey

_MARKS_OF_DIGITS = {
    side: str.maketrans("012", EMPTY_MARK + MARKS[side] + MARKS[side.opponent]) for side in Side
}


class Canonical(NamedTuple):
    name: str
    back: Mapping[Cell, Cell]
    """From the cells of the member that names the class to those of the position."""


class _ImageWriter(NamedTuple):
    write: Callable[[str], Sequence[str]]
    back: Mapping[Cell, Cell]


@lru_cache(16)  # several tables are asked for one position in turn
def canonicalise(size: Size, key: TableKey) -> Canonical:
    # Binary digits read as hexadecimal add without carrying, which gives each cell a digit.
    digits = int(f"{key.mover:b}", 16) + 2 * int(f"{key.other:b}", 16)
    marks = f"{digits:0{size.area}x}/".translate(_MARKS_OF_DIGITS[key.side])
    turns = _turns(size)
    board, number = min(("".join(turn.write(marks)), n) for n, turn in enumerate(turns))
    name = f"{board} {MARKS[key.side]}" + " pass" * key.passes
    return Canonical(name, turns[number].back)


@cache
def _turns(size: Size) -> list[_ImageWriter]:
    """Each writes an image's rows, given the marks from the last cell to the first and a slash."""
    turns = []
    for into in symmetries(size):
        back = {image: cell for cell, image in into.items()}
        order: list[int] = []
        for row in reversed(range(size.height)):
            cells = (back[Cell(column, row)] for column in range(size.width))
            order += (size.area - 1 - cell.row * size.width - cell.column for cell in cells)
            order.append(size.area)
        turns.append(_ImageWriter(itemgetter(*order[:-1]), back))
    return turns

"""Positions as text."""

import re
from functools import lru_cache
from typing import NamedTuple

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import Cell, Side, Size
from smallboard.games.notation.drawings import read_drawing
from smallboard.games.notation.frames import unframed
from smallboard.games.notation.marks import EMPTY_MARK, MARKS, tidied
from smallboard.games.notation.records import SGF_REFUSAL, is_sgf
from smallboard.games.notation.rows import Parts, read_rows
from smallboard.games.notation.sizes import SIZE, read_size, supported
from smallboard.games.notation.turns import Turn

# In characters. There is room for all that `analyze` prints of the largest board.
LONGEST_POSITION = 4096

_SIDES = {mark: side for side, mark in MARKS.items()}
_AS_WRITTEN = re.compile(r"([.xo]++(?:/[.xo]++)++) ([xo])((?: pass){0,2})")


class Diagram(NamedTuple):
    """What the text of a position says."""

    size: Size
    black: frozenset[Cell]
    white: frozenset[Cell]
    turn: Turn
    rules: str | None = None
    """The heading of a drawn board, such as ``Ganymede 4x4, slide optional``."""


def read_position(text: str) -> Diagram:
    """Read rows and the side to move, or a size, which stands for the empty board."""
    if len(text) > LONGEST_POSITION:
        raise PositionError(f"a position is at most {LONGEST_POSITION} characters, not {len(text)}")
    if match := _AS_WRITTEN.fullmatch(text):  # what programs send, and far quicker to read
        turn = Turn(_SIDES[match[2]], match[3].count("pass"))
        return _diagram(Parts(match[1].split("/"), turn))
    text = unframed(tidied(text))
    if is_sgf(text):
        raise PositionError(SGF_REFUSAL)
    # A board has two rows or more, so text without a row's end can only be a size.
    if SIZE.fullmatch(text):
        return Diagram(read_size(text), frozenset(), frozenset(), Turn(Side.BLACK))
    diagram = _diagram(read_drawing(text) or read_rows(text))
    size = diagram.size
    if size.height == 2 != size.width and "".join(text.replace("/", " ").split()).isdigit():
        raise PositionError(
            f"{quoted(text)} may be a size or two empty rows: write {size.width}x{size.width} "
            f"or {size}"
        )
    return diagram


def write_position(
    size: Size, black: frozenset[Cell], white: frozenset[Cell], to_move: Side, passes: int
) -> str:
    rows = [[EMPTY_MARK] * size.width for _ in range(size.height)]
    for side, stones in ((Side.BLACK, black), (Side.WHITE, white)):
        for column, row in stones:
            rows[row][column] = MARKS[side]
    return "/".join(map("".join, reversed(rows))) + f" {MARKS[to_move]}" + " pass" * passes


def _diagram(parts: Parts) -> Diagram:
    size = _size_of(parts.rows)
    black, white = zip(*map(_stones_in, parts.rows, reversed(range(size.height))), strict=True)
    none: frozenset[Cell] = frozenset()
    return Diagram(size, none.union(*black), none.union(*white), parts.turn, parts.rules)


@lru_cache(maxsize=1 << 13)
def _stones_in(marks: str, row: int) -> tuple[tuple[Cell, ...], tuple[Cell, ...]]:
    stones: dict[Side, list[Cell]] = {side: [] for side in Side}
    for column, mark in enumerate(marks):
        if mark in _SIDES:
            stones[_SIDES[mark]].append(Cell(column, row))
        elif mark != EMPTY_MARK:
            cell = Cell(column, row)
            raise PositionError(f"unknown mark {quoted(mark)} on {cell}: use x, o or .")
    return tuple(stones[Side.BLACK]), tuple(stones[Side.WHITE])


def _size_of(rows: list[str]) -> Size:
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise PositionError(
                f"the rows differ in length: row 1 from the top has {len(rows[0])} cells, "
                f"row {number} has {len(row)}"
            )
    return supported(Size(len(rows[0]), len(rows)))

"""Reads and writes sizes, positions and moves. Knows the notation, and nothing of the rules."""

import re
from typing import NamedTuple

from smallboard.errors import MoveError, PositionError, quoted
from smallboard.games.grid import MAX_SIDE, MIN_SIDE, Cell, Side, Size
from smallboard.games.move import PASS, Move

MARKS = {Side.BLACK: "x", Side.WHITE: "o"}
EMPTY_MARK = "."

_SIDES = {mark: side for side, mark in MARKS.items()}
_SIZE = re.compile(r"([0-9]{1,6})x([0-9]{1,6})")
_CELL = r"([a-z][1-9][0-9]?)"
_MOVE = re.compile(rf"{_CELL}(?:,{_CELL}-{_CELL})?")


class Diagram(NamedTuple):
    """What the text of a position says."""

    size: Size
    black: frozenset[Cell]
    white: frozenset[Cell]
    to_move: Side
    passes: int


def read_size(text: str) -> Size:
    match = _SIZE.fullmatch(text.strip())
    if match is None:
        raise PositionError(f"cannot read the size {quoted(text)}: write it like 5x5")
    return _checked(Size(int(match[1]), int(match[2])))


def read_position(text: str) -> Diagram:
    """Read rows and the side to move, or a size, which stands for the empty board."""
    if _SIZE.fullmatch(text.strip()):
        return Diagram(read_size(text), frozenset(), frozenset(), Side.BLACK, 0)
    if "/" not in text:
        raise PositionError(
            f"cannot read the position {quoted(text)}: "
            "give a size such as 5x5, or rows and the side to move such as 'x../.o./... x'"
        )
    board, *words = text.split()
    rows = board.split("/")
    size = _size_of(rows)
    marked = [
        (Cell(column, size.height - 1 - from_top), mark)
        for from_top, row in enumerate(rows)
        for column, mark in enumerate(row)
        if mark != EMPTY_MARK
    ]
    for cell, mark in marked:
        if mark not in _SIDES:
            raise PositionError(f"unknown mark {quoted(mark)} on {cell}: use x, o or .")
    black = frozenset(cell for cell, mark in marked if _SIDES[mark] is Side.BLACK)
    white = frozenset(cell for cell, mark in marked if _SIDES[mark] is Side.WHITE)
    return Diagram(size, black, white, *_read_turn(words))


def write_position(diagram: Diagram) -> str:
    size, black, white, to_move, passes = diagram
    rows = [[EMPTY_MARK] * size.width for _ in range(size.height)]
    for side, stones in ((Side.BLACK, black), (Side.WHITE, white)):
        for column, row in stones:
            rows[row][column] = MARKS[side]
    return "/".join(map("".join, reversed(rows))) + f" {MARKS[to_move]}" + " pass" * passes


def read_move(text: str) -> Move:
    if text.strip() == str(PASS):
        return PASS
    match = _MOVE.fullmatch(text.strip())
    if match is None:
        raise MoveError(f"cannot read the move {quoted(text)}: write it like c3, c3,a1-a4 or pass")
    names = filter(None, match.groups())
    return Move(*(Cell(ord(name[0]) - ord("a"), int(name[1:]) - 1) for name in names))


def read_moves(text: str) -> list[Move]:
    return [read_move(word) for word in text.split()]


def _checked(size: Size) -> Size:
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise PositionError(
            f"a {size} board is not supported: width and height are {MIN_SIDE} to {MAX_SIDE}"
        )
    return size


def _size_of(rows: list[str]) -> Size:
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise PositionError(
                f"the rows differ in length: row 1 from the top has {len(rows[0])} cells, "
                f"row {number} has {len(row)}"
            )
    return _checked(Size(len(rows[0]), len(rows)))


def _read_turn(words: list[str]) -> tuple[Side, int]:
    if not words:
        raise PositionError("the side to move is missing: add a space and x or o after the rows")
    side, *suffix = words
    if side not in _SIDES:
        raise PositionError(f"unknown side to move {quoted(side)}: use x or o")
    if suffix not in ([], ["pass"], ["pass", "pass"]):
        raise PositionError(
            f"cannot read {quoted(' '.join(suffix))} after the side to move: "
            "only 'pass' or 'pass pass' may follow it"
        )
    return _SIDES[side], len(suffix)

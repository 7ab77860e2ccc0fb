"""Finds the rows and the turn in a position that is written without coordinates."""

import math
import re
from typing import NamedTuple

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import MIN_SIDE
from smallboard.games.notation.marks import EMPTY_MARK, MARKS, cells_of
from smallboard.games.notation.turns import (
    Turn,
    is_turn_word,
    joined,
    read_turn,
    turn_in_sentence,
)


class Parts(NamedTuple):
    """A position's text, taken apart."""

    rows: list[str]
    """From the top, with one character for each cell."""
    turn: Turn
    rules: str | None = None
    """The heading of a drawn board, such as ``Ganymede 4x4, slide optional``."""


def read_rows(text: str) -> Parts:
    """Read rows that are divided by slashes or line ends, or else a square board's cells."""
    lines = "/".join(part.strip() for part in text.split("/")).splitlines() or [""]
    turn = Turn()
    if above := turn_in_sentence(lines[0]):
        turn, lines = above, lines[1:]
    if len(lines) > 1 and _is_turn(lines[-1]):
        turn = joined(turn, read_turn(lines.pop()))
    board = "\n".join(lines).strip()
    if "/" in board and "\n" in board:
        raise PositionError("rows end both at slashes and at line ends: give one position")
    if re.search(r"\n\s*\n", board):
        raise PositionError("a blank line divides the rows: give one position")
    *above_last, last = re.split(r"[/\n]", board)
    if not above_last:
        *above_last, last = _rows_of_square(last, text)
    words = last.split()
    count = _words_in_row(words, len(cells_of(above_last[0])))
    is_spaced = any(len(row.split()) > 1 for row in above_last)
    if count == len(words) > 1 and is_turn_word(words[-1]) and not (is_spaced or turn.side):
        count -= 1  # a lone space is more likely to set off the side, after a row that is short
    rows = [cells_of(row) for row in (*above_last, " ".join(words[:count]))]
    after = read_turn(" ".join(words[count:]))
    both = joined(turn, after)
    # A caption may repeat the notation's side. Any other second mark may be a stone too many.
    if turn.side and after.side and len(words[count]) == 1 and not (above and count == 1):
        raise PositionError("the side to move is given twice, or the last row has a cell too many")
    return Parts(rows, both)


def _rows_of_square(line: str, text: str) -> list[str]:
    """Divide one run of cells, as Othello programs write it. The turn stays on the last row."""
    run, *rest = line.removesuffix(";").split() or [""]
    # A digit is no run of empty cells here, or 4x4 would be nine cells.
    cells = "" if re.search("[0-9]", run) else cells_of(run)
    if len(cells) < MIN_SIDE**2 or set(cells) - {EMPTY_MARK, *MARKS.values()}:
        raise PositionError(
            f"cannot read the position {quoted(text)}: "
            "give a size such as 5x5, or rows and the side to move such as 'x../.o./... x'"
        )
    width = math.isqrt(len(cells))
    if width * width != len(cells) or (rest and not is_turn_word(rest[0])):
        raise PositionError(
            f"cannot read {quoted(line)} as a square board and the side to move: "
            f"its first run has {len(cells)} cells; put / between the rows"
        )
    *above_last, last = (cells[start : start + width] for start in range(0, len(cells), width))
    return [*above_last, " ".join([last, *rest])]


def _is_turn(line: str) -> bool:
    """A lone x is too short for a row, but x and o together make one."""
    words = line.lower().split()
    is_short_form = bool(words) and is_turn_word(words[0]) and set(words[1:]) <= {"pass"}
    return is_short_form or turn_in_sentence(line) is not None


def _words_in_row(words: list[str], width: int) -> int:
    """How many of the last row's words are cells. An x there may be a stone, or the side."""
    missing = width
    for count, word in enumerate(words):
        is_spaced_cell = len(word) == 1 and all(len(before) == 1 for before in words[:count])
        if count and is_turn_word(word) and (missing <= 0 or not is_spaced_cell):
            return count
        if count and missing <= 0 and word.isalpha():
            return count
        missing -= len(cells_of(word))
    return len(words)

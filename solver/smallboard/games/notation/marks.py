"""The characters of the notation, and those that people and their editors put in their place."""

import re

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import Side

MARKS = {Side.BLACK: "x", Side.WHITE: "o"}
EMPTY_MARK = "."
BLACK_MARKS = "xXbB\N{BLACK CIRCLE}\N{MULTIPLICATION SIGN}"
WHITE_MARKS = "oOwW\N{WHITE CIRCLE}"
DASHES = "\N{EN DASH}\N{EM DASH}"

_EMPTY_MARKS = "-_\N{MIDDLE DOT}"
_CELLS = str.maketrans(
    dict.fromkeys(BLACK_MARKS, MARKS[Side.BLACK])
    | dict.fromkeys(WHITE_MARKS, MARKS[Side.WHITE])
    | dict.fromkeys(_EMPTY_MARKS, EMPTY_MARK)
    | {"\N{HORIZONTAL ELLIPSIS}": EMPTY_MARK * 3}
    | {str(run): EMPTY_MARK * run for run in range(1, 10)}
)
_NO_RUN = re.compile(r"[0-9]\s*[0-9]+|0")
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}]")
_QUOTES = {
    '""',
    "''",
    "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}",
    "\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}",
}


def tidied(text: str) -> str:
    """`text` without colour codes, byte-order marks, or the spaces and quotes round it."""
    text = _UNSEEN.sub("", text).strip()
    return text[1:-1].strip() if text[:1] + text[-1:] in _QUOTES else text


def cells_of(row: str) -> str:
    """One character for each cell of a row: its mark in the notation, or else as it was written."""
    if digits := _NO_RUN.search(row):
        raise PositionError(
            f"cannot read {quoted(digits[0])} in a row: one digit from 1 to 9 is a run of empty "
            "cells, and stones are x and o"
        )
    if any(dash in row for dash in DASHES):
        raise PositionError(
            "a long dash may stand for one, two or three empty cells: write each as a dot"
        )
    return "".join(row.split()).translate(_CELLS)

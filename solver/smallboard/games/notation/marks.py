"""The characters of the notation, and those that people and their editors put in their place."""

import re

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import Side

MARKS = {Side.BLACK: "x", Side.WHITE: "o"}
EMPTY_MARK = "."
BLACK_MARKS = "xXbB*\N{BLACK CIRCLE}\N{MULTIPLICATION SIGN}"
WHITE_MARKS = "oOwW\N{WHITE CIRCLE}"
DASHES = "\N{EN DASH}\N{EM DASH}"
# For Go players, whose boards have j there.
NINTH_COLUMN = "this notation uses i for the ninth column"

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
_QUOTING = re.compile(r"(?m)^[ \t>]+")
_UNQUOTED_LINE = re.compile(r"(?m)^[ \t]*[^>\s]")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*//(?!\S)[^\r\n]*(?:\r\n?|\n|\Z)")
# Markdown's fence may name a language, but a line of marks after it is a row.
_FENCE_OR_TAG = re.compile(
    r"(?i)(?:`{3,}+|~{3,}+)(?:(?![xobw]+\s)[a-z]+[ \t]*(?=[\r\n]))?"
    r"|\[/?(?:code|quote|pre|tt|font|spoiler)(?:=[^][\r\n]*+)?\]"
)
_QUOTES = {
    '""',
    "''",
    "``",
    "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}",
    "\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}",
}


def tidied(text: str) -> str:
    """`text` without colour codes, byte-order marks, comments, or what a forum puts round it."""
    text = _UNSEEN.sub("", text).strip()
    if text.startswith(">") and not _UNQUOTED_LINE.search(text):
        text = _QUOTING.sub("", text).strip()
    if "//" in text:
        text = _COMMENT_LINE.sub("", text).strip()
    # Each ends a line, so that a blank line still divides two boards.
    text = "\n".join(map(str.strip, _FENCE_OR_TAG.split(text))).strip()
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

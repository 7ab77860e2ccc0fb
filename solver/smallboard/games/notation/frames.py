"""Takes away the lines that people draw round a board, and between its cells."""

import re

from smallboard.errors import PositionError
from smallboard.games.notation.marks import EMPTY_MARK

_BARS = re.compile("[|\u2502\u2503\u2551]")
_RULE = re.compile("[-_=+|:\\s\u2500-\u257f]+")
# No row of cells has a corner, or several dashes for one cell.
_NO_ROW = re.compile("[=+:\u2500-\u257f]|\\|\\s*--+\\s*\\|\\s*--")
_ROW_NUMBER = re.compile(r"\s*([0-9])\s*\|")
_LETTERS = re.compile(r"(?i)[\s|]*a[\s|]+b(?:[\s|]+[c-j])*[\s|]*")


def unframed(text: str) -> str:
    """`text` itself, unless several of its lines have bars."""
    lines = _BARS.sub("|", text).splitlines()
    if sum("|" in line for line in lines) < 2:
        return text
    numbers = [int(match[1]) for line in lines if (match := _ROW_NUMBER.match(line))]
    if numbers != list(range(len(numbers), 0, -1)):
        raise PositionError("the row numbers must count down to 1")
    dashes_may_be_cells = not numbers and not any("|" in e and EMPTY_MARK in e for e in lines)

    def is_rule(line: str) -> bool:
        if not _RULE.fullmatch(line):
            return False
        if "|" not in line or _NO_ROW.search(line):
            return True
        return bool(line.replace("|", "").strip()) and not dashes_may_be_cells

    return "\n".join(_unbarred(line) for line in lines if not line.strip() or not is_rule(line))


def _unbarred(line: str) -> str:
    if "|" not in line or _LETTERS.fullmatch(line):
        return " ".join(line.replace("|", " ").split())
    before, *between, after = (part.strip() for part in line.split("|"))
    if after.isdigit() and after == before:  # the row's number, once more
        after = ""
    return " ".join(filter(None, [before, *(part or EMPTY_MARK for part in between), after]))

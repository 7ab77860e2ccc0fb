"""Reads the header and the rows of CSV and its kin, whose quoted cells may span lines."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from smallboard.errors import InputError
from smallboard.files.lines import LONGEST_LINE, Line
from smallboard.files.rows import (
    COLUMNS,
    BadRow,
    Row,
    cell_text,
    column_name,
    is_position,
    position_column,
    repeated_column,
)

DELIMITERS = "\t;,|"

_RULE = re.compile(r"[\s|:+-]+")


class Header(NamedTuple):
    delimiter: str
    names: list[str]
    line: int


class Lines(Iterator[Line]):
    """Lines that can be put back, after a quote that turns out not to close."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._put_back: deque[Line] = deque()

    def __next__(self) -> Line:
        return self._put_back.popleft() if self._put_back else next(self._lines)

    def put_back(self, lines: Sequence[Line]) -> None:
        self._put_back.extendleft(reversed(lines))


def header_in(number: int, text: str, *, may_be_row: bool) -> Header | None:
    if not re.search("(?i)position|size", text):
        return None
    for delimiter in DELIMITERS:
        cells = _cells([text], delimiter)
        names = [column_name(cell) for cell in cells]
        # A first column may be named "#", but with more after it the line is a comment.
        is_comment = bool(names) and names[0].startswith(("#", "//")) and names[0] != "#"
        if position_column(names) in names and not is_comment:
            if may_be_row and (text.count('"') % 2 or any(map(is_position, cells))):
                return None
            if repeated := repeated_column(names):
                raise InputError(f"line {number}: two columns are named {repeated}: remove one")
            return Header(delimiter, names, number)
    return None


def table_row(first: Line, header: Header, lines: Lines) -> Row | BadRow:
    cells = _record(first, header.delimiter, lines)
    if cells is None:
        return BadRow(first.number, "a quote is opened and not closed")
    pairs = list(zip_longest(header.names, cells[: len(header.names)], fillvalue=""))
    row_id = next((cell.strip() or None for name, cell in pairs if name == "id"), None)
    if any(cell.strip() for cell in cells[len(header.names) :]):
        return BadRow(
            first.number,
            f"the row has {len(cells)} cells and the header {len(header.names)}: "
            f"put quotes round a cell that holds {header.delimiter!r}",
            row_id,
        )
    read = [(name, cell_text(cell)) for name, cell in pairs if name in COLUMNS]
    return Row.of(first.number, read, row_id)


def is_rule(number: int, text: str, header: Header) -> bool:
    """Whether this is the line under a Markdown header. Elsewhere, dashes are an empty board."""
    if header.delimiter != "|" or number != header.line + 1 or not _RULE.fullmatch(text):
        return False
    return len(re.findall("-+", text)) >= sum(map(bool, header.names))


def holds_position(text: str, header: Header) -> bool:
    """Whether the line, taken as a row, has a position in the column for one."""
    cells = dict(zip(header.names, _cells([text], header.delimiter), strict=False))
    return is_position(cell_text(cells.get(position_column(header.names), "")))


def _record(first: Line, delimiter: str, lines: Lines) -> list[str] | None:
    """The cells of the row that starts at `first`. A quoted cell may go on over several lines."""
    taken = [first]

    def texts() -> Iterator[str]:
        length = 0
        while (text := taken[-1].text) is not None and length + len(text) <= LONGEST_LINE:
            yield text + "\n"
            length += len(text) + 1
            if (line := next(lines, None)) is None:
                break
            taken.append(line)
        raise csv.Error

    with suppress(csv.Error):
        cells = _cells(texts(), delimiter)
        if len(taken) == 1:
            return cells
        # Strictly now, or a stray quote would swallow the rows up to the next quote.
        return _cells((f"{line.text}\n" for line in taken), delimiter, strict=True)
    lines.put_back(taken[1:])
    return None


def _cells(lines: Iterable[str], delimiter: str, strict: bool = False) -> list[str]:
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict))

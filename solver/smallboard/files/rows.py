"""Finds the rows of a file: one position a line, a table with a header, or JSON Lines."""

import csv
import json
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from smallboard.errors import InputError, PositionError
from smallboard.files.lines import LONGEST_LINE, Line, Stream, read_lines
from smallboard.games import OPTION_NAMES
from smallboard.games.notation import read_position

MOST_TITLE_LINES = 20

_COLUMNS = ("position", "game", *OPTION_NAMES)
_DELIMITERS = "\t;,|"
# The quote is a spreadsheet's, round a comment that holds the delimiter.
_BLANK_OR_COMMENT = re.compile(r'[\s,;|"]*$|\s*"?#')
_END_COMMENT = re.compile(r"(?<=\s)#.*")
_JSON_DOCUMENT = re.compile(r"\s*(?:[\[{]\s*$|\[\s*\{)")


class Row(NamedTuple):
    line: int
    fields: dict[str, str]
    """The text of those columns that are read, by name."""


class BadRow(NamedTuple):
    line: int
    cause: str


class _Header(NamedTuple):
    delimiter: str
    names: list[str]


def read_rows(stream: Stream) -> Iterator[Row | BadRow]:
    """Each row in order. Raises InputError for a fault that spoils the whole file."""
    lines = _Lines(read_lines(stream))
    header: _Header | None = None
    # What cannot be read at the top is a title if a header follows, and otherwise an error.
    title: list[Row | BadRow] | None = []
    for number, text in lines:
        row: Row | BadRow
        if text is None:
            row = BadRow(number, f"the line is longer than {LONGEST_LINE:,} characters")
        elif title is not None and _JSON_DOCUMENT.match(text):
            raise InputError(f"line {number}: this is JSON, but not JSON Lines: one object a line")
        elif found := _header_in(number, text, may_be_row=header is not None):
            header, title = found, None
            continue
        elif _BLANK_OR_COMMENT.match(text):
            continue
        elif header and len(header.names) > 1:
            row = _table_row(Line(number, text), header, lines)
        else:
            row = _lone_row(number, text)
        if title is not None:
            if text and len(title) < MOST_TITLE_LINES and not _is_data(text, row):
                title.append(row)
                continue
            yield from title
            title = None
        yield row
    yield from title or ()


class _Lines(Iterator[Line]):
    """Lines that can be put back, after a quote that turns out not to close."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._put_back: deque[Line] = deque()

    def __next__(self) -> Line:
        return self._put_back.popleft() if self._put_back else next(self._lines)

    def put_back(self, lines: Sequence[Line]) -> None:
        self._put_back.extendleft(reversed(lines))


def _header_in(number: int, text: str, *, may_be_row: bool) -> _Header | None:
    if "position" not in text.lower() or _is_json(text):
        return None
    for delimiter in _DELIMITERS:
        cells = _cells([text], delimiter)
        names = [_name(cell) for cell in cells]
        # A first column may be named "#", but with more after it the line is a comment.
        if "position" in names and not (names[0].startswith("#") and names[0] != "#"):
            if may_be_row and (text.count('"') % 2 or any(map(_is_position, cells))):
                return None
            if repeated := _repeated(names):
                raise InputError(f"line {number}: two columns are named {repeated}: remove one")
            return _Header(delimiter, names)
    return None


def _table_row(first: Line, header: _Header, lines: _Lines) -> Row | BadRow:
    cells = _record(first, header.delimiter, lines)
    if cells is None:
        return BadRow(first.number, "a quote is opened and not closed")
    if any(cell.strip() for cell in cells[len(header.names) :]):
        return BadRow(
            first.number,
            f"the row has {len(cells)} cells and the header {len(header.names)}: "
            f"put quotes round a cell that holds {header.delimiter!r}",
        )
    pairs = zip(header.names, cells, strict=False)
    return Row(first.number, {name: _value(cell) for name, cell in pairs if name in _COLUMNS})


def _record(first: Line, delimiter: str, lines: _Lines) -> list[str] | None:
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


def _lone_row(number: int, text: str) -> Row | BadRow:
    """A line that is one position or one JSON object, perhaps as a spreadsheet's only cell."""
    text = text.strip().rstrip(_DELIMITERS + " ")
    if len(text) > 1 and text[0] == text[-1] == '"' and _is_json(text[1:]):
        text = text[1:-1].replace('""', '"')
    if _is_json(text):
        return _json_row(number, text)
    position = _value(text)
    if any(delimiter in position for delimiter in ",;|") and not _is_position(position):
        return BadRow(number, "this is not one position: a table needs a column headed 'position'")
    return Row(number, {"position": position})


def _json_row(number: int, text: str) -> Row | BadRow:
    try:
        # Numbers stay as they were written, like the cells of a table.
        pairs = json.loads(text, object_pairs_hook=list, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        return BadRow(number, f"cannot read the JSON at character {error.pos + 1}: {error.msg}")
    except RecursionError:
        return BadRow(number, "cannot read the JSON: it is nested too deeply")
    if repeated := _repeated([_name(key) for key, _ in pairs]):
        return BadRow(number, f"two fields are named {repeated}: remove one")
    fields = {}
    for key, value in pairs:
        if (name := _name(key)) in _COLUMNS and value is not None:
            if not isinstance(value, str | float):  # pandas writes NaN for null
                return BadRow(number, f"{name} must be text or a number")
            fields[name] = str(value)
    return Row(number, fields)


def _cells(lines: Iterable[str], delimiter: str, strict: bool = False) -> list[str]:
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict))


def _name(cell: str) -> str:
    return cell.strip().strip("'").lower()


def _repeated(names: list[str]) -> str | None:
    return next((name for name in _COLUMNS if names.count(name) > 1), None)


def _value(cell: str) -> str:
    """Without a comment, or what keeps a spreadsheet from taking the cell for a formula."""
    cell = _END_COMMENT.sub("", cell).strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.strip("'")


def _is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def _is_data(text: str, row: Row | BadRow) -> bool:
    return _is_json(text) or (isinstance(row, Row) and _is_position(row.fields.get("position", "")))


def _is_position(text: str) -> bool:
    try:
        read_position(text)
    except PositionError:
        return False
    return True

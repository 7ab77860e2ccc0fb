"""Finds the rows of a file: one position a line, a table with a header, or JSON Lines."""

import re
from collections.abc import Iterator

from smallboard.errors import InputError
from smallboard.files.delimited import (
    DELIMITERS,
    Header,
    Lines,
    header_in,
    holds_position,
    is_rule,
    table_row,
)
from smallboard.files.json_lines import is_json, json_row
from smallboard.files.lines import LONGEST_LINE, Stream, read_lines
from smallboard.files.rows import SPREADSHEET_ERROR, BadRow, Row, cell_text, is_position
from smallboard.games.notation.records import SGF_REFUSAL, is_sgf

MOST_TITLE_LINES = 20

# The quote is a spreadsheet's, round a comment that holds the delimiter.
_BLANK_OR_COMMENT = re.compile(rf'[\s,;|">]*$|\s*"?(?!{SPREADSHEET_ERROR.pattern})#')
_SLASHED_COMMENT = re.compile(r'\s*"?//(?P<tight>\S)?')
_FENCE = re.compile(r"(?i)[\s>]*(?:(?:```+|~~~+)[a-z]*|\[/?code\])\s*$")
# Either could be a square board without its side, but is more likely a row of one, or a rule.
_DOUBTFUL_RUN = re.compile(r"[^\d\s/]{4}|[^\d\s/]{9}|([^.\d])\1+")
_ROW_NUMBER = re.compile(r'\s*"?#[0-9]')
_JSON_DOCUMENT = re.compile(r"\s*(?:[\[{]\s*$|\[\s*\{)")


def read_rows(stream: Stream, encoding: str | None = None) -> Iterator[Row | BadRow]:
    """Each row in order. Raises InputError for a fault that spoils the whole file."""
    lines = Lines(read_lines(stream, encoding))
    header: Header | None = None
    # What cannot be read at the top is a title if a header follows, and otherwise an error.
    title: list[Row | BadRow] | None = []
    for line in lines:
        number, text = line
        row: Row | BadRow
        if text is None:
            row = BadRow(number, f"the line is longer than {LONGEST_LINE:,} characters")
        elif title is not None and _JSON_DOCUMENT.match(text):
            raise InputError(f"line {number}: this is JSON, but not JSON Lines: one object a line")
        elif title is not None and is_sgf(text):
            raise InputError(f"line {number}: {SGF_REFUSAL}")
        elif not is_json(text) and (found := header_in(number, text, may_be_row=bool(header))):
            header, title = found, None
            continue
        elif header and _ROW_NUMBER.match(text) and holds_position(text, header):
            cause = "this may be a comment or a row: put a space after the #, or remove it"
            row = BadRow(number, cause)
        elif _is_skipped(text, header) or (header and is_rule(number, text, header)):
            continue
        elif header and len(header.names) > 1:
            row = table_row(line, header, lines)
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


def _is_skipped(text: str, header: Header | None) -> bool:
    if slashes := _SLASHED_COMMENT.match(text):  # unless the row starts with a network path
        return not (slashes["tight"] and header and holds_position(text, header))
    return bool(_BLANK_OR_COMMENT.match(text) or _FENCE.match(text))


def _lone_row(number: int, text: str) -> Row | BadRow:
    """A line that is one position or one JSON object, perhaps as a spreadsheet's only cell."""
    text = text.strip().rstrip(DELIMITERS + " ")
    if len(text) > 1 and text[0] == text[-1] == '"' and is_json(text[1:]):
        text = text[1:-1].replace('""', '"')
    if is_json(text):
        return json_row(number, text)
    position = cell_text(text)
    if any(delimiter in position for delimiter in ",;|") and not is_position(position):
        return BadRow(number, "this is not one position: a table needs a column headed 'position'")
    if _DOUBTFUL_RUN.fullmatch(position) and is_position(position):
        return BadRow(number, "if this is a whole board, add the side to move or / between rows")
    return Row(number, {"position": position})


def _is_data(text: str, row: Row | BadRow) -> bool:
    return is_json(text) or (isinstance(row, Row) and is_position(row.fields.get("position", "")))

"""A row of a file, and what its columns and cells mean in every format."""

import re
from typing import NamedTuple

from smallboard.errors import PositionError
from smallboard.games import OPTION_NAMES
from smallboard.games.notation import read_position

COLUMNS = ("position", "game", *OPTION_NAMES)
# What a spreadsheet saves in place of a formula that failed, as a position starting with - does.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:DIV/0|ERROR|NULL|NUM|REF|SPILL|VALUE)!)")

_END_COMMENT = re.compile(r"(?<=\s)#.*")


class Row(NamedTuple):
    line: int
    fields: dict[str, str]
    """The text of those columns that are read, by name."""


class BadRow(NamedTuple):
    line: int
    cause: str


def column_name(cell: str) -> str:
    return cell.strip().strip("'").lower()


def repeated_column(names: list[str]) -> str | None:
    return next((name for name in COLUMNS if names.count(name) > 1), None)


def cell_text(cell: str) -> str:
    """Without a comment, or what keeps a spreadsheet from taking the cell for a formula."""
    cell = _END_COMMENT.sub("", cell).strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.strip("'")


def is_position(text: str) -> bool:
    try:
        read_position(text)
    except PositionError:
        return False
    return True

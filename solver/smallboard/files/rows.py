"""A row of a file, and what its columns and cells mean in every format."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from smallboard.errors import PositionError
from smallboard.games import OPTION_NAMES
from smallboard.games.notation import read_position

# These may as well tell how a position came about, or how its game ended.
APPLIED_ON_REQUEST = ("moves", "komi")
SIDE_COLUMNS = ("side", "to_move")
ALWAYS_APPLIED = ("position", "game", *OPTION_NAMES)
COLUMNS = (*ALWAYS_APPLIED, *SIDE_COLUMNS, *APPLIED_ON_REQUEST)
# What a spreadsheet saves in place of a formula that failed, as a position starting with - does.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:DIV/0|ERROR|NULL|NUM|REF|SPILL|VALUE)!)")

_END_COMMENT = re.compile(r"(?<=\s)#.*")


class Row(NamedTuple):
    line: int
    fields: dict[str, str]
    """The text of those columns that are read, by name."""
    repeated: Collection[str] = ()
    """The columns among them that come twice, and so cannot be applied."""
    doubt: str = ""
    """As `Line.doubt`."""

    @classmethod
    def of(cls, line: int, cells: Sequence[tuple[str, str]]) -> "Row":
        counts = Counter(name for name, _ in cells)
        return cls(line, dict(cells), [name for name in counts if counts[name] > 1])

    def with_doubt(self, doubt: str) -> "Row":
        return self._replace(doubt=doubt)


class BadRow(NamedTuple):
    line: int
    cause: str

    def with_doubt(self, doubt: str) -> "BadRow":
        return BadRow(self.line, f"{doubt} ({self.cause})") if doubt else self


def column_name(cell: str) -> str:
    return cell.strip().strip("'").lower().replace("to move", "to_move")


def repeated_column(names: list[str]) -> str | None:
    return next((name for name in ALWAYS_APPLIED if names.count(name) > 1), None)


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

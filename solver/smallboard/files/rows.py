"""A row of a file, and what its columns and cells mean in every format."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from smallboard.errors import PositionError
from smallboard.games import OPTION_NAMES
from smallboard.games.notation import read_position

# `--columns` chooses among these.
CHOSEN_COLUMNS = ("moves", "komi")
SIDE_COLUMNS = ("side", "to_move")
ALWAYS_APPLIED = ("position", "game", *OPTION_NAMES)
COLUMNS = (*ALWAYS_APPLIED, *SIDE_COLUMNS, *CHOSEN_COLUMNS, "size")
# What a spreadsheet saves in place of a formula that failed, as a position starting with - does.
SPREADSHEET_ERROR = re.compile(r"#(?:N/A\b|NAME\?|(?:DIV/0|ERROR|NULL|NUM|REF|SPILL|VALUE)!)")

_END_COMMENT = re.compile(r"(?<=\s)#.*")

RowId = str | int | None


class Row(NamedTuple):
    line: int
    fields: dict[str, str]
    """The text of those columns that are read, by name."""
    repeated: Collection[str] = ()
    """The columns among them that come twice, and so cannot be applied."""
    id: RowId = None
    """Its own name for itself, which its answer repeats."""

    @classmethod
    def of(cls, line: int, cells: Sequence[tuple[str, str]], row_id: RowId) -> "Row":
        counts = Counter(name for name, _ in cells)
        fields = dict(cells)
        if (column := position_column(fields)) in fields:
            fields["position"] = fields[column]
        return cls(line, fields, [name for name in counts if counts[name] > 1], row_id)


class BadRow(NamedTuple):
    line: int
    cause: str
    id: RowId = None


def position_column(names: Collection[str]) -> str:
    """A list of games gives each one's size and moves, and needs no position."""
    is_of_games = "position" not in names and "size" in names and "moves" in names
    return "size" if is_of_games else "position"


def column_name(cell: str) -> str:
    return cell.strip().strip("'`*").lower().replace("to move", "to_move")


def repeated_column(names: list[str]) -> str | None:
    needed = (*ALWAYS_APPLIED, position_column(names))
    return next((name for name in needed if names.count(name) > 1), None)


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

"""Makes a position of a row, under its own rules and those given for the whole file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from smallboard.errors import OptionError, PositionError, quoted
from smallboard.files.rows import SPREADSHEET_ERROR, Row
from smallboard.games import GAMES, OPTION_NAMES, game_named
from smallboard.games.notation import read_moves, read_position
from smallboard.games.position import Position
from smallboard.games.record import after_moves

# How spreadsheets, databases, pandas and R write an empty cell.
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\\n"})
# With three zeros, the mark might divide thousands.
_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,6})(?:[.,](?!000$)0+)?(?:e\+?0+)?")


@dataclass(frozen=True)
class Given:
    """What the command line says of every row. None leaves the choice to the row."""

    game: str | None = None
    options: Mapping[str, int | str | None] = field(default_factory=dict)
    moves: str = ""

    def __post_init__(self) -> None:
        """Refuse now what would spoil every row."""
        read_moves(self.moves)
        if self.game is not None:
            game_named(self.game, **self.options)

    def position(self, row: Row) -> Position:
        """Raises InputError if the row is unreadable, or at odds with what is given."""
        if not (text := row.fields.get("position")):
            raise PositionError("the row has no position")
        if SPREADSHEET_ERROR.fullmatch(text):
            raise PositionError(
                f"a spreadsheet has put {text} in place of the position: "
                "format the column as text, or write empty cells as dots"
            )
        name = _agreed("game", row, self.game)
        if name is None:
            read_position(text)  # if the row is no position at all, that is the cause
            raise OptionError("the row does not name its game: give GAME on the command line")
        options = {each: _agreed(each, row, self.options.get(each)) for each in OPTION_NAMES}
        position = game_named(str(name), **options).position(text)
        return after_moves(position, self.moves, "--moves")


def _agreed(column: str, row: Row, given: int | str | None) -> int | str | None:
    stated = _setting(row.fields.get(column, ""))
    if stated is not None and given is not None and stated != given:
        raise OptionError(
            f"{column} is {quoted(stated)} in this row and {quoted(given)} on the command line: "
            "leave one out"
        )
    return given if stated is None else stated


def _setting(cell: str) -> int | str | None:
    """A game's name or an option's value, spelled as the rules spell it."""
    text = cell.strip().lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if text in _MISSING:
        return None
    if number := _WHOLE_NUMBER.fullmatch(text):
        return int(number[1])
    titled = (name for name, game in GAMES.items() if game.title.lower() == text)
    return next(titled, re.sub(r"(?<=[a-z])[ _](?=[a-z]+$)", "-", text))

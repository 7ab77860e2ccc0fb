"""Makes a question of a row, under its own rules and those given for the whole file."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from smallboard.errors import InputError, OptionError, PositionError, quoted
from smallboard.files.rows import APPLIED_ON_REQUEST, SIDE_COLUMNS, SPREADSHEET_ERROR, BadRow, Row
from smallboard.games import GAMES, OPTION_NAMES, game_named
from smallboard.games.grid import Side
from smallboard.games.notation import read_komi, read_moves, read_position
from smallboard.games.parts import checked_side
from smallboard.games.position import MissingSideError, Position
from smallboard.games.record import after_moves
from smallboard.options import check_komi

T = TypeVar("T")

# How spreadsheets, databases, pandas and R write an empty cell.
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\\n"})
# With three zeros, the mark might divide thousands.
_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,6})(?:[.,](?!000$)0+)?(?:e\+?0+)?")


class Question(NamedTuple):
    line: int
    position: Position
    komi: float
    warnings: list[str]
    """What the row says, or lacks, that has no effect."""


@dataclass(frozen=True)
class Given:
    """What the command line says of every row. None leaves the choice to the row."""

    game: str | None = None
    options: Mapping[str, int | str | None] = field(default_factory=dict)
    moves: str = ""
    komi: float | None = None
    columns: Collection[str] = ()
    """Those of `APPLIED_ON_REQUEST` that are to be applied."""

    def __post_init__(self) -> None:
        """Refuse now what would spoil every row."""
        read_moves(self.moves)
        if self.game is not None:
            game_named(self.game, **self.options)
        for name in self.columns:
            if name not in APPLIED_ON_REQUEST:
                choices = " and ".join(APPLIED_ON_REQUEST)
                raise OptionError(f"--columns takes {choices}, not {quoted(name)}")

    def question(self, row: Row | BadRow) -> Question | BadRow:
        """A BadRow if the row is unreadable, or at odds with what is given."""
        if isinstance(row, BadRow):
            return row
        try:
            position = start = self._start(row)
            if "moves" in self.columns:
                position = after_moves(position, _cell(row, "moves"), "the moves column")
            if self.moves:
                position = after_moves(position, self.moves, "--moves")
            return Question(row.line, position, self._komi(row), self._warnings(row, start))
        except InputError as error:
            return BadRow(row.line, str(error)).with_doubt(row.doubt)

    def _start(self, row: Row) -> Position:
        if not (text := row.fields.get("position")):
            raise PositionError("the row has no position")
        if SPREADSHEET_ERROR.fullmatch(text):
            raise PositionError(
                f"a spreadsheet has put {text} in place of the position: "
                "format the column as text, or write empty cells as dots"
            )
        name = _agreed("game", _setting(row, "game"), self.game)
        if name is None:
            read_position(text)  # if the row is no position at all, that is the cause
            raise OptionError("the row does not name its game: give GAME on the command line")
        options = {
            each: _agreed(each, _setting(row, each), self.options.get(each))
            for each in OPTION_NAMES
        }
        game = game_named(str(name), **options)
        try:
            return game.position(text)
        except MissingSideError:
            return game.position(text, to_move=_side(row))

    def _komi(self, row: Row) -> float:
        text = _cell(row, "komi") if "komi" in self.columns else ""
        komi = _agreed("komi", read_komi(text) if text else None, self.komi) or 0.0
        check_komi(komi)
        return komi

    def _warnings(self, row: Row, start: Position) -> list[str]:
        warnings = []
        for name in APPLIED_ON_REQUEST:
            if name in self.columns and name not in row.fields:
                warnings.append(f"--columns names {name}, but a row has no such column")
            elif name not in self.columns and not _is_missing(row.fields.get(name, "")):
                warnings.append(f"the {name} column is ignored: --columns {name} applies it")
        for name in SIDE_COLUMNS:
            if name in row.fields and _names(row.fields[name], start.to_move.opponent):
                warnings.append(f"the {name} column is ignored where the position settles the side")
        return warnings


def _agreed(column: str, stated: T | None, given: T | None) -> T | None:
    if stated is not None and given is not None and stated != given:
        raise OptionError(
            f"{column} is {quoted(stated)} in this row and {quoted(given)} on the command line: "
            "leave one out"
        )
    return given if stated is None else stated


def _is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def _cell(row: Row, column: str) -> str:
    if column in row.repeated:
        raise InputError(f"two columns are named {column}: remove one")
    cell = row.fields.get(column, "")
    return "" if _is_missing(cell) else cell


def _setting(row: Row, column: str) -> int | str | None:
    """A game's name or an option's value, spelled as the rules spell it."""
    if column not in row.fields or not (cell := _cell(row, column)):
        return None
    text = cell.strip().lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if number := _WHOLE_NUMBER.fullmatch(text):
        return int(number[1])
    titled = (name for name, game in GAMES.items() if game.title.lower() == text)
    return next(titled, re.sub(r"(?<=[a-z])[ _](?=[a-z]+$)", "-", text))


def _side(row: Row) -> Side | None:
    """Numbers are refused, as 1 is Black in our arrays and White in OpenSpiel."""
    sides = {checked_side(cell) for name in SIDE_COLUMNS if (cell := _cell(row, name))}
    if len(sides) > 1:
        raise PositionError(f"the {' and '.join(SIDE_COLUMNS)} columns differ: remove one")
    return next(iter(sides), None)


def _names(cell: str, side: Side) -> bool:
    try:
        return checked_side(cell) is side
    except PositionError:
        return False

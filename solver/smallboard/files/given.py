"""Reads a row's position, under its own rules and those given for the whole file."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from smallboard.errors import InputError, OptionError, PositionError, quoted
from smallboard.files.moves_column import are_to_be_played
from smallboard.files.rows import (
    CHOSEN_COLUMNS,
    SIDE_COLUMNS,
    SPREADSHEET_ERROR,
    BadRow,
    Row,
    RowId,
)
from smallboard.games import GAMES, OPTION_NAMES, game_named
from smallboard.games.grid import Side
from smallboard.games.notation import read_komi, read_moves, read_position
from smallboard.games.notation.marks import tidied
from smallboard.games.notation.sizes import SIZE
from smallboard.games.parts import checked_side
from smallboard.games.position import MissingSideError, Position
from smallboard.games.record import Record, replay
from smallboard.options import check_komi

T = TypeVar("T")

# How spreadsheets, databases, pandas and R write an empty cell.
_MISSING = frozenset({"", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null", "\\n"})
# With three zeros, the mark might divide thousands.
_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,6})(?:[.,](?!000$)0+)?(?:e\+?0+)?")


class GoodRow(NamedTuple):
    """What a row that could be read asks about."""

    line: int
    position: Position
    komi: float | None
    """None where neither the row nor the command line speaks of one."""
    warnings: list[str]
    """What the row says, or lacks, that has no effect."""
    id: RowId = None


@dataclass(frozen=True)
class Given:
    """What the command line says of every row. None leaves the choice to the row."""

    game: str | None = None
    options: Mapping[str, int | str | None] = field(default_factory=dict)
    moves: str = ""
    komi: float | None = None
    columns: Collection[str] | None = None
    """Those of `CHOSEN_COLUMNS` that are to be applied, whatever they hold."""

    def __post_init__(self) -> None:
        """Refuse now what would spoil every row."""
        read_moves(self.moves)
        if self.game is not None:
            game_named(self.game, **self.options)
        for name in self.columns or ():
            if name not in CHOSEN_COLUMNS:
                choices = " and ".join(CHOSEN_COLUMNS)
                raise OptionError(f"--columns takes {choices}, or none alone, not {quoted(name)}")

    def read(self, row: Row | BadRow) -> GoodRow | BadRow:
        """A BadRow if the row is unreadable, or at odds with what is given."""
        if isinstance(row, BadRow):
            return row
        try:
            start = self._start(row)
            own = self._own_moves(row, start)
            given = replay(own.positions[-1], self.moves, "--moves")
            komi = self._komi(row, own.komi if given.komi is None else given.komi)
            return GoodRow(row.line, given.positions[-1], komi, self._warnings(row, own), row.id)
        except InputError as error:
            return BadRow(row.line, str(error), row.id)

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
            start = game.position(text)
        except MissingSideError:
            return game.position(text, to_move=_side(row))
        if _is_black_by_default(start, text) and _side(row) is Side.WHITE:
            return replace(start, to_move=Side.WHITE)
        return start

    def _own_moves(self, row: Row, start: Position) -> Record:
        text = _cell(row, "moves") if self._may_apply("moves") else ""
        if self.columns is None and not are_to_be_played(text, start, "komi" in row.fields):
            text = ""
        record = replay(start, text, "the moves column")
        is_turned = start.is_empty and start.to_move is Side.WHITE
        if is_turned and len(record.moves) % 2 and not _states_side(row.fields["position"]):
            raise PositionError(
                "White may be to move before these moves or after them: "
                "put the side that starts after the rows of the position"
            )
        return record

    def _komi(self, row: Row, of_moves: float | None) -> float | None:
        has_column = "komi" in row.fields and self._may_apply("komi")
        text = _cell(row, "komi") if has_column else ""
        komi = _agreed("komi", read_komi(text) if text else None, self.komi)
        if komi is None and (komi := of_moves) is None:
            return 0.0 if has_column or "komi" in (self.columns or ()) else None
        check_komi(komi)
        return komi

    def _may_apply(self, column: str) -> bool:
        return self.columns is None or column in self.columns

    def _warnings(self, row: Row, own: Record) -> list[str]:
        warnings = []
        for name in CHOSEN_COLUMNS if self.columns else ():
            if self._may_apply(name) and name not in row.fields:
                warnings.append(f"--columns names {name}, but a row has no such column")
            elif not self._may_apply(name) and not _is_missing(row.fields.get(name, "")):
                warnings.append(f"the {name} column is ignored, as --columns does not name it")
        movers = {own.positions[0].to_move, own.positions[-1].to_move}
        for name in SIDE_COLUMNS:
            if name in row.fields and _named_side(row.fields[name]) not in (None, *movers):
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


def _named_side(cell: str) -> Side | None:
    try:
        return checked_side(cell)
    except PositionError:
        return None


def _states_side(text: str) -> bool:
    return not SIZE.fullmatch(tidied(text)) and read_position(text).turn.side is not None


def _is_black_by_default(start: Position, text: str) -> bool:
    """Whether the board is empty, and both the text and the rules would let White begin."""
    if start.is_empty and not _states_side(text):
        with suppress(PositionError):
            return replace(start, to_move=Side.WHITE) != start
    return False

"""A table as its users see it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

from smallboard.games.grid import Side, Size
from smallboard.games.position import Game, Position, check_position
from smallboard.options import check_whole
from smallboard.tables.batch import Batch, regrouped
from smallboard.tables.coverage import TableKind
from smallboard.tables.entry import Bounds, TableKey
from smallboard.tables.formats.archive import Archive
from smallboard.tables.formats.compact import VERSION, Compact
from smallboard.tables.formats.complete import Complete
from smallboard.tables.formats.layout import Layout
from smallboard.tables.formats.text import Text
from smallboard.tables.formats.transposed import Transposed

_MOST_BYTES_TO_CHECK_AT_ONCE = 1 << 24


@dataclass(frozen=True, kw_only=True)
class TableInfo:
    """What a table holds."""

    name: str
    """The file's name, without its folder."""
    game: Game
    size: Size
    plies: int | None
    """How many moves from the start it holds in full; None if it holds every reachable position."""
    strategy: Side | None
    """The side for which only one move is followed, if any."""
    costliest: int = 0
    """The most positions beyond `plies` that were searched for it."""
    moves: tuple[str, ...] = ()
    """Those that lead from the empty board to its start."""
    positions: int
    """Counting each class of symmetric positions once."""
    checksum: str
    """SHA-256 of the content, which does not depend on who built it, or how."""
    made_by: str
    """The program and version that built it."""
    command: str
    """A command that builds it again, given an output."""

    @property
    def kind(self) -> TableKind:
        return TableKind.of(self.plies, self.strategy)


class Table:
    """Solved positions of one game and size, read from a file as they are needed.

    Get one from `open` or `installed`. Threads may share it, and it needs no closing.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).absolute()
        self._layout = _read(Archive(self._path))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Table:
        """The table in a file or, if there is no such file, the installed table of that name.

        Raises TableError if it is not a sound table. In a big one, damage to a block comes to light
        only when a look-up needs that block.
        """
        given = Path(path)
        table = cls(given if os.path.lexists(given) else _installed_paths().get(str(given), given))
        if table._layout.archive.unpacked_bytes <= _MOST_BYTES_TO_CHECK_AT_ONCE:
            table._layout.check_blocks()
        return table

    @staticmethod
    def installed() -> list[Table]:
        """The tables that come with smallboard."""
        return list(_installed())

    def __repr__(self) -> str:
        return f"Table.open({str(self.path)!r})"

    def __reduce__(self) -> tuple[type[Table], tuple[Path]]:
        return Table, (self.path,)

    @property
    def path(self) -> Path:
        return self._path

    @property
    def info(self) -> TableInfo:
        archive = self._layout.archive
        return TableInfo(
            name=archive.path.name,
            **vars(archive.coverage),
            positions=archive.positions,
            checksum=archive.checksum,
            made_by=archive.made_by,
            command=archive.command,
        )

    def lookup(self, position: Position) -> Bounds | None:
        """Bounds on the score; None if the table does not hold the position under its rules."""
        check_position(position)
        layout = self._layout_for(position)
        return None if layout is None else layout.bounds(TableKey.of(position))

    def batches(self, size: int = 100_000) -> Iterator[Batch]:
        """One position of each symmetric class, `size` at a time."""
        check_whole("a batch size", size, 1)
        return regrouped(self._layout.batches(), size)

    def _layout_for(self, position: Position) -> Layout | Transposed | None:
        coverage = self._layout.coverage
        if position.game != coverage.game:
            return None
        if position.size == coverage.size:
            return self._layout
        return self._transposed if position.size[::-1] == coverage.size else None

    @cached_property
    def _transposed(self) -> Transposed:
        return Transposed(self._layout)


class _Installed(Table):
    """Its name begins with its game and size, so it stays unread until that board is asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _layout(self) -> Layout:  # type: ignore[override]
        return _read(Archive(self._path, is_installed=True))

    @cached_property
    def _board(self) -> list[str]:
        return self._path.stem.split("-")[:2]

    def _layout_for(self, position: Position) -> Layout | Transposed | None:
        game, size = self._board
        if game != position.game.name or str(position.size) not in (size, size[::-1]):
            return None
        return super()._layout_for(position)


def layout_of(table: Table) -> Layout:
    """The reader of the table's file, for the rest of smallboard."""
    return table._layout


def layout_for(table: Table, position: Position) -> Layout | Transposed | None:
    """The table as this position's board sees it; None if it is for other rules."""
    return table._layout_for(position)


def _read(archive: Archive) -> Layout:
    if archive.coverage.plies is None:
        return Complete(archive)
    return Compact(archive) if archive.version == VERSION else Text(archive)


@cache
def _installed() -> list[Table]:
    return list(map(_Installed, _installed_paths().values()))


def _installed_paths() -> dict[str, Path]:
    folder = Path(import_module("smallboard_tables").__path__[0])
    return {path.name: path for path in sorted(folder.glob("*.npz"))}

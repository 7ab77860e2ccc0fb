"""A table as a site has it, and the boards by which a site groups them."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from smallboard import Bounds, Game, Position, Size, Table, TableInfo
from smallboard.tables.entry import TableKey
from smallboard.tables.table_set import TableSet
from smallboard_service.web.publishing.checks import Check


@dataclass(frozen=True)
class Published:
    table: Table
    file: str
    """The name of its download, which is safe in an address and in a shell."""
    file_bytes: int
    file_sha256: str
    blocks: str
    """The folder of its blocks, within the site."""
    check: Check | None


@dataclass(frozen=True)
class Board:
    """One game, size and set of rule options, with the tables that serve it either way up."""

    start: Position
    tables: list[Published]
    bounds: Bounds | None
    """What the tables say of the start together."""

    @property
    def has_only_its_start(self) -> bool:
        return all(holds_only_its_start(each.table.info) for each in self.tables)


def boards_of(tables: Iterable[Published]) -> list[Board]:
    """The largest of each game first. Raises TableError if tables disagree about a start."""
    groups: dict[object, list[Published]] = {}
    for each in tables:
        info = each.table.info
        groups.setdefault((info.game, *sorted(info.size)), []).append(each)
    boards = []
    for group in groups.values():
        group.sort(key=lambda each: (each.table.info.moves, holds_only_its_start(each.table.info)))
        info = group[0].table.info
        start = info.game.position(str(info.size))
        together = TableSet([each.table for each in group], info.game, info.size)
        bounds = together.bounds(TableKey.of(start))
        boards.append(Board(start, group, bounds))
    boards.sort(key=lambda board: _place_of(board.start))
    return sorted(boards, key=lambda board: board.has_only_its_start)


def holds_only_its_start(info: TableInfo) -> bool:
    return info.plies == 0 and not info.costliest


def link_to(info: TableInfo, **fields: str) -> str:
    """The fragment of a link to the table's empty board, unless `fields` has moves."""
    # Usual options are left out, so that on the board they follow a change of size.
    options = {} if _is_usual(info.game, info.size) else info.game.options
    start = {"game": info.game.name, "position": info.size, **options}
    return "#" + urlencode(start | {name: text for name, text in fields.items() if text}, safe=",")


def _is_usual(game: Game, size: Size) -> bool:
    return game == type(game)().position(str(size)).game


def _place_of(start: Position) -> tuple[object, ...]:
    game, is_usual = start.game, _is_usual(start.game, start.size)
    return game.name != "wong", -start.size.area, start.size, not is_usual, *game.options.values()

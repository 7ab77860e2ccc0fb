"""What a solver keeps for one game and size, so that no call pays to set it up again."""

from collections.abc import Iterable

from smallboard import engine
from smallboard.bulk.quick_search import QuickSearch
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.games.grid import Size
from smallboard.games.position import Game
from smallboard.tables.table import Table
from smallboard.tables.table_set import TableSet


class SearchPool:
    """Lends searches to threads, and has the tables for their rules."""

    def __init__(
        self, transpositions: TranspositionTable, tables: Iterable[Table], game: Game, size: Size
    ) -> None:
        self._start = game.position(str(size))
        self._transpositions = transpositions
        self._idle: list[QuickSearch] = []
        self.tables = TableSet(tables, self._start)

    def take(self) -> QuickSearch:
        try:
            return self._idle.pop()
        except IndexError:
            return QuickSearch(Search(engine.game_for(self._start), self._transpositions))

    def give_back(self, search: QuickSearch) -> None:
        self._idle.append(search)

"""What a solver keeps for one game and size, so that no call pays to set it up again."""

import threading
from collections.abc import Iterable

from smallboard import engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games.grid import Size
from smallboard.games.position import Game
from smallboard.solving.quick_search import QuickSearch
from smallboard.tables.table import Table
from smallboard.tables.table_set import TableSet

Rules = tuple[Game, Size]


class IdleSearches:
    """Those of all rules, with their caches. Beyond `most`, the longest idle is dropped."""

    def __init__(self, most: int) -> None:
        self.most = most
        self._searches: list[tuple[Rules, QuickSearch]] = []
        self._lock = threading.Lock()

    def take(self, rules: Rules) -> QuickSearch | None:
        with self._lock:
            for place in reversed(range(len(self._searches))):
                if self._searches[place][0] == rules:
                    return self._searches.pop(place)[1]
        return None

    def add(self, rules: Rules, search: QuickSearch) -> None:
        with self._lock:
            self._searches.append((rules, search))
            del self._searches[: -self.most]


class SearchPool:
    """Lends searches to threads, and has the tables for their rules."""

    def __init__(
        self,
        transpositions: TranspositionTable,
        idle: IdleSearches,
        tables: Iterable[Table],
        game: Game,
        size: Size,
    ) -> None:
        self._start = game.position(str(size))
        self._transpositions = transpositions
        self._idle = idle
        self._rules = game, size
        self.tables = TableSet(tables, self._start)

    def take(self) -> QuickSearch:
        return self._idle.take(self._rules) or QuickSearch(
            Search(engine.game_for(self._start), self._transpositions)
        )

    def give_back(self, search: QuickSearch) -> None:
        self._idle.add(self._rules, search)

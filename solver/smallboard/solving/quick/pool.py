"""Keeps searches between calls, so that none pays to set one up or to warm its caches."""

import threading

from smallboard import engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.games.grid import Size
from smallboard.games.position import Game, Position
from smallboard.solving.quick.search import QuickSearch


class SearchPool:
    """Lends searches of any rules to threads. Beyond `most_idle`, the longest idle is dropped."""

    def __init__(self, transpositions: TranspositionTable, most_idle: int) -> None:
        self.most_idle = most_idle
        self._transpositions = transpositions
        self._idle: list[tuple[tuple[Game, Size], QuickSearch]] = []
        self._lock = threading.Lock()

    def take(self, position: Position) -> QuickSearch:
        rules = position.game, position.size
        with self._lock:
            for place in reversed(range(len(self._idle))):
                if self._idle[place][0] == rules:
                    return self._idle.pop(place)[1]
        return QuickSearch(Search(engine.game_for(position), self._transpositions))

    def give_back(self, position: Position, search: QuickSearch) -> None:
        with self._lock:
            self._idle.append(((position.game, position.size), search))
            del self._idle[: -self.most_idle]

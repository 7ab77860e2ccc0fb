"""How a server divides `--memory` between the transposition table and its caches."""

from typing import NamedTuple

from smallboard import Solver
from smallboard.options import LEAST_MEMORY
from smallboard.solver import core_of
from smallboard.tables.formats.cache import limit_blocks

_MIB = 1 << 20
# What the caches of one thread's search can reach: Ganymede's are fixed, and Wong's grow.
_SEARCH_BYTES = 8 * _MIB
_SHARE_OF_A_WONG_SEARCH = 64
_MOST_OF_A_WONG_SEARCH = 64 * _MIB


class Budget(NamedTuple):
    """In bytes. The least that the caches need to be of use is part of the server's overhead."""

    transpositions: int
    table_blocks: int
    recent_replies: int
    idle_searches: int
    """How many, not their bytes."""

    @classmethod
    def of(cls, memory: int) -> "Budget":
        blocks, replies = min(memory // 8, 256 * _MIB), min(memory // 16, 16 * _MIB)
        a_search = max(
            min(memory // _SHARE_OF_A_WONG_SEARCH, _MOST_OF_A_WONG_SEARCH), _SEARCH_BYTES
        )
        searches = min(memory // 8 // a_search, 16)
        rest = memory - blocks - replies - searches * a_search
        return cls(max(rest, LEAST_MEMORY), max(blocks, 8 * _MIB), replies, max(searches, 4))

    def bound_caches(self, solver: Solver) -> None:
        limit_blocks(self.table_blocks)
        core_of(solver).searches.most_idle = self.idle_searches

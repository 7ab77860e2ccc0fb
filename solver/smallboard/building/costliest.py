"""Chooses the positions beyond a table's plies: those that would cost a player most to search.

It goes best first, by the networks' estimates. They only choose, and prove nothing.
"""

import heapq
import math
from itertools import count
from typing import NamedTuple

from smallboard.engine.search.alphabeta import Search
from smallboard.proof.graph import Node
from smallboard.tables.entry import TableKey

# Costs are logarithms of work, to base 2.
_LEAST_COST = 8  # a search this small is as quick as a look-up
_FALL = 1  # the positions after one cost at least this much less
_SPREAD = 1  # of the costs in a batch, so that none waits behind much cheaper ones
_FIRST_REPLIES = 16
# A book ranks a position this much lower if only a pass leads to it, so usual play comes first.
_RARITY_OF_A_PASS = 3


class _Task(NamedTuple):
    priority: float
    """Minus the cost, as the least comes first."""
    number: int
    key: TableKey
    replies: int
    """How many of the position's moves to rate. With 0, it is itself a candidate."""


class Costliest:
    """The candidates are to be solved exactly or, given a `margin`, shown to have that much."""

    def __init__(self, search: Search, margin: int | None, wanted: int) -> None:
        self.left = wanted
        self._search = search
        self._margin = margin
        self._costs: dict[Node, float] = {}
        self._followed: set[Node] = set()
        self._tasks: list[_Task] = []
        self._numbers = count()

    def exclude(self, node: Node) -> None:
        """The table has this position already."""
        self._costs[node] = math.inf

    def follow(self, key: TableKey, cause: Node | None = None) -> None:
        """Consider every move from `key`, once its turn comes. It is as costly as `cause`."""
        if key.node not in self._followed:
            self._followed.add(key.node)
            self._push(
                math.inf if cause is None else self._costs[cause] - _FALL, key, _FIRST_REPLIES
            )

    def take(self, most: int) -> list[TableKey]:
        """The next batch. It is empty once enough are taken, or all that are left are cheap."""
        batch, last = list[TableKey](), math.inf
        while self._tasks and self._tasks[0].priority <= last and len(batch) < min(most, self.left):
            priority, _, key, replies = heapq.heappop(self._tasks)
            if replies:
                self._rate_replies(key, replies)
            else:
                batch.append(key)
                last = min(last, priority + _SPREAD)
        self.left -= len(batch)
        if len(self._tasks) > 4 * (keep := self.left + most):
            self._tasks = heapq.nsmallest(2 * keep, self._tasks)
        return batch

    def _rate_replies(self, key: TableKey, how_many: int) -> None:
        """Against a bound, the strongest replies cost most. So the rest can wait for their turn."""
        search = self._search
        if self._margin is None:
            # The score after a pass follows from that of the same board with no pass on record.
            nodes = [(*child[:2], 0) for _, child, _ in search.children(key.node, 0)]
        else:
            leaders = search.leaders(key.node, how_many, 1 - self._margin)
            nodes = [search.game.canonical(child) for _, child, _ in leaders]
        for node in nodes:
            if node not in self._costs:
                cost = self._costs[node] = self._cost(node)
                self._push(cost, TableKey(*node, key.side.opponent), 0)
        if self._margin is not None and len(nodes) == how_many:
            self._push(max(self._costs[node] for node in nodes[how_many // 2 :]), key, 2 * how_many)

    def _cost(self, node: Node) -> float:
        if self._margin is not None:
            return self._search.prospect(node, 1 - self._margin, 0)[0]
        # A score needs one move to succeed and all to fail to do better, so both count.
        target = 1 - round(self._search.guess(node, 1))
        cost = sum(self._search.prospect(node, target, depth)[0] for depth in (0, 1)) / 2
        is_in_step = node[1].bit_count() - node[0].bit_count() in (0, 1)
        return cost if is_in_step else cost - _RARITY_OF_A_PASS

    def _push(self, cost: float, key: TableKey, replies: int) -> None:
        if cost >= _LEAST_COST:
            heapq.heappush(self._tasks, _Task(-cost, next(self._numbers), key, replies))

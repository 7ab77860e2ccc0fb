"""Improves the estimates of a position's moves by searching ever deeper. It proves nothing."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from heapq import nlargest
from operator import attrgetter

from smallboard.engine.ordering.heuristic import HeuristicSearch
from smallboard.engine.search.alphabeta import Search
from smallboard.proof.branch import Branch
from smallboard.proof.deadline import Deadline
from smallboard.proof.executors.threads import SearchThreads

_DEEPEST = 40
_WIDEST_ROUND = 96
_NARROWEST_ROUND = 6
_GROWTH = 2  # in the cost of a move's search, from one round to the next
_JUST_BELOW = 0.1  # the least difference that an answer shows

_GUESS = attrgetter("guess")


def deepening(
    branches: list[Branch], threads: SearchThreads, deadline: Deadline, every_move: bool
) -> Iterator[None]:
    """Yields after each round of new estimates, until TimeUp or there is no deeper to go.

    Unless `every_move` is wanted, a move is searched only until it is seen not to be the best.
    """
    heuristic, most_nodes = HeuristicSearch(), 0
    for depth in range(_DEEPEST if branches else 0):
        deadline.check()
        # A limit on nodes cannot cut a move's search short, so none is begun that would pass it.
        if (nodes := deadline.nodes_left / threads.count - _GROWTH * most_nodes) <= 0:
            return
        narrowing = depth // 2 if every_move else depth + 1
        width = max(_WIDEST_ROUND >> narrowing, _NARROWEST_ROUND, threads.count)
        this_round = _Round(heuristic, nlargest(width, branches, _GUESS), depth, every_move)
        work = partial(this_round.work, nodes=nodes)
        try:
            most_nodes = max(threads.run(work, threads.count, deadline))
        finally:
            if not deadline.is_stopped:  # as a new favourite could no longer be backed
                this_round.update(branches)
        yield


class _Round:
    """The leading moves, searched to one depth by any number of threads."""

    def __init__(
        self, heuristic: HeuristicSearch, leaders: list[Branch], depth: int, every_move: bool
    ) -> None:
        self._heuristic = heuristic
        self._favourite = leaders[0]
        self._waiting = deque(leaders)
        self._depth = depth
        self._every_move = every_move
        self._margins: dict[Branch, float] = {}
        self._to_beat = -math.inf

    def work(self, search: Search, nodes: float) -> int:
        """Begin no move after this many nodes. Returns the most that one took."""
        last_node, most_nodes = search.nodes + nodes, 0
        while search.nodes < last_node and (branch := self._next()):
            to_beat, began = self._to_beat, search.nodes
            reply = self._heuristic.margin(
                search, branch.node, self._depth, -branch.guess, enough=-to_beat
            )
            if reply is None:
                break
            most_nodes = max(most_nodes, search.nodes - began)
            margin = min(max(-reply, branch.lower), branch.upper)
            self._margins[branch] = margin if margin > to_beat else margin - _JUST_BELOW
            if not self._every_move:
                self._to_beat = max(self._to_beat, margin)
        return most_nodes

    def update(self, branches: list[Branch]) -> None:
        """Adopt the results. The moves that were not searched keep their order, below the best."""
        if self._favourite not in self._margins:
            return
        others = [branch for branch in branches if branch not in self._margins]
        ceiling = max(self._margins.values()) - _JUST_BELOW
        excess = max((branch.estimate for branch in others), default=ceiling) - ceiling
        if excess > 0:
            for branch in others:
                branch.estimate -= excess
        for branch, margin in self._margins.items():
            branch.estimate = margin

    def _next(self) -> Branch | None:
        try:
            return self._waiting.popleft()
        except IndexError:
            return None

"""Improves the estimates of a position's moves by searching ever deeper. It proves nothing."""

import math
from collections import deque
from collections.abc import Iterator
from concurrent.futures import wait
from heapq import nlargest
from operator import attrgetter

from smallboard.engine.forecast import Forecast
from smallboard.engine.search import Search
from smallboard.executors.threads import SearchThreads
from smallboard.proof.branch import Branch
from smallboard.proof.deadline import Deadline

_DEEPEST = 40
_WIDEST_ROUND = 96
_NARROWEST_ROUND = 6
_JUST_BELOW = 0.1  # the least difference that an answer shows

_GUESS = attrgetter("guess")


def deepening(
    branches: list[Branch], threads: SearchThreads, deadline: Deadline, every_move: bool
) -> Iterator[None]:
    """Yields after each round of new estimates, until TimeUp or there is no deeper to go.

    Unless `every_move` is wanted, a move is searched only until it is seen not to be the best.
    """
    forecast = Forecast()
    for depth in range(_DEEPEST if branches else 0):
        deadline.check()
        narrowing = depth // 2 if every_move else depth + 1
        width = max(_WIDEST_ROUND >> narrowing, _NARROWEST_ROUND, threads.count)
        this_round = _Round(forecast, nlargest(width, branches, _GUESS), depth, every_move)
        futures = [threads.start(this_round.work) for _ in range(threads.count)]
        try:
            while wait(futures, deadline.patience).not_done:
                deadline.check()
        finally:
            for future in futures:
                threads.stop(future)
            for future in futures:
                threads.collect(future)
            if not deadline.is_stopped:  # as a new favourite could no longer be backed
                this_round.update(branches)
        yield


class _Round:
    """The leading moves, searched to one depth by any number of threads."""

    def __init__(
        self, forecast: Forecast, leaders: list[Branch], depth: int, every_move: bool
    ) -> None:
        self._forecast = forecast
        self._favourite = leaders[0]
        self._waiting = deque(leaders)
        self._depth = depth
        self._every_move = every_move
        self._margins: dict[Branch, float] = {}
        self._to_beat = -math.inf

    def work(self, search: Search) -> None:
        while branch := self._next():
            to_beat = self._to_beat
            reply = self._forecast.margin(
                search, branch.node, self._depth, -branch.guess, enough=-to_beat
            )
            if reply is None:
                return
            margin = min(max(-reply, branch.lower), branch.upper)
            self._margins[branch] = margin if margin > to_beat else margin - _JUST_BELOW
            if not self._every_move:
                self._to_beat = max(self._to_beat, margin)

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

"""Keeps the limits of one request, the caller's stop signal and its progress reports."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Self

from smallboard.options import MOST_NODES

_SECONDS_BETWEEN_CHECKS = 0.01
SECONDS_BETWEEN_REPORTS = 0.25
_SLOWEST_WORK_PER_SECOND = 100_000  # on Wong 8x8, while the cache of regions is cold
# A try that may come to nothing gets this much work for each second and node of the limits.
_RISKED_PER_SECOND = 40_000  # a tenth of the pace on the slowest board, 9x9
_RISKED_PER_NODE = 0.1


class TimeUp(Exception):  # noqa: N818 - an ordinary end of a search, not an error
    """A limit has been reached, or the caller asked to stop."""


class Deadline:
    """The search ends at the first of its limits. Only `overtime` passes the soft one."""

    def __init__(
        self,
        time_limit: float | None = None,
        stop: threading.Event | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
    ) -> None:
        self.on_report: Callable[[], None] | None = None
        self.earlier_nodes = 0
        """Those of the tries before the search in hand."""
        self.count_nodes: Callable[[], int] | None = None
        """Those of the search in hand. It must leave out running jobs, or the moment of a check
        would decide its result.
        """
        self._began = self._paused_at = monotonic()
        self._end = self._hard_end = self._began + (math.inf if time_limit is None else time_limit)
        if soft_time_limit is not None:
            self._end = min(self._end, self._began + soft_time_limit)
        self.is_soft = soft_time_limit is not None and soft_time_limit < math.inf
        self._last_node = math.inf if node_limit is None else min(node_limit, MOST_NODES)
        self.is_limited = min(self._end, self._last_node) < math.inf
        self._next_report = self._began + SECONDS_BETWEEN_REPORTS
        self.stop = stop

    @property
    def elapsed(self) -> float:
        return monotonic() - self._began

    @property
    def nodes(self) -> int:
        return self.earlier_nodes + (self.count_nodes() if self.count_nodes else 0)

    @property
    def is_stopped(self) -> bool:
        return self.stop is not None and self.stop.is_set()

    @property
    def is_up(self) -> bool:
        return monotonic() >= self._end or not self.nodes_left or self.is_stopped

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - monotonic())

    @property
    def nodes_left(self) -> float:
        return math.inf if self._last_node == math.inf else max(0, self._last_node - self.nodes)

    @property
    def patience(self) -> float:
        """How long to wait for a thread before the next `check`."""
        return min(_SECONDS_BETWEEN_CHECKS, self.remaining)

    def affordable(self, work: int) -> int:
        """As much of this work as cannot pass the limit on nodes, each of which is a unit of it."""
        return int(min(work, self.nodes_left))

    def affordable_unchecked(self, work: int) -> int:
        """As `affordable`, for a search that nothing can stop. It must fit in the time left too."""
        return int(min(self.affordable(work), self.remaining * _SLOWEST_WORK_PER_SECOND))

    def worth_risking(self, work: int) -> int:
        """As much of this work as leaves nearly all of the limits, should it come to nothing."""
        if self.is_stopped:
            return 0
        if not self.is_limited:
            return work
        by_time, by_nodes = self.remaining * _RISKED_PER_SECOND, self.nodes_left * _RISKED_PER_NODE
        return int(min(work, by_time, by_nodes))

    def paused(self) -> Self:
        """The time until it is `resumed` does not count."""
        self._paused_at = monotonic()
        return self

    def resumed(self, stop: threading.Event | None) -> Self:
        pause, self.stop = monotonic() - self._paused_at, stop
        self._began += pause
        self.hold_back(-pause)
        return self

    def hold_back(self, seconds: float) -> None:
        """End the search this much sooner, to leave time for what must follow it."""
        self._end -= seconds
        self._hard_end -= seconds

    @contextmanager
    def allowing(self, seconds: float, nodes: float = math.inf) -> Iterator[None]:
        """Cut the block short after this much, or when the search must end, without an error."""
        end, last_node = self._end, self._last_node
        self._end = min(end, monotonic() + seconds)
        self._last_node = min(last_node, self.nodes + nodes)
        try:
            with suppress(TimeUp):
                yield
        finally:
            self._end, self._last_node = end, last_node

    @contextmanager
    def overtime(self) -> Iterator[None]:
        """Lift the soft limit for the block."""
        end, self._end = self._end, self._hard_end
        try:
            yield
        finally:
            self._end = end

    def check(self) -> None:
        """Raise TimeUp if the search must end; report progress if that is due."""
        if self.is_up:
            raise TimeUp
        if self.on_report and monotonic() >= self._next_report:
            self.on_report()
            self._next_report = monotonic() + SECONDS_BETWEEN_REPORTS

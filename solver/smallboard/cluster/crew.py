"""One query's use of a cluster: which worker gets a task, and what it is told."""

import logging
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from smallboard.cluster.link import Link
from smallboard.cluster.messages import Order, Receipt
from smallboard.cluster.post import Post
from smallboard.engine.journal import Journal
from smallboard.engine.search import Search
from smallboard.games.position import Position
from smallboard.search.task import Report, Task

_SECONDS_BETWEEN_ROLL_CALLS = 0.5
_TASKS_PER_GROWTH = 240
_MOST_BUDGET_FACTOR = 3
_STORES_PER_PAGE = 20_000
# For each thread of the cluster, so that what a worker takes in does not grow with their number.
_LEAST_WORK_TO_SHARE = 6
_LEAST_WORK_FOR_COORDINATOR = 256  # it searches only for moments

_log = logging.getLogger("smallboard.cluster")


def budget_factor_after(tasks: int) -> int:
    """Small tasks keep the workers' tables in step; larger ones spare a long solve messages."""
    return min(1 + tasks // _TASKS_PER_GROWTH, _MOST_BUDGET_FACTOR)


class ClusterCrew:
    """A task is tied to one worker. If that goes, the report is empty, and its tests wait again.

    No task is queued behind another: it would start without what the other finds.
    """

    least_share = 1.0

    def __init__(
        self, link: Link, position: Position, search: Search, wants_findings: bool
    ) -> None:
        self._link = link
        self._position = position
        self._search = search
        self._journal = search.journal = Journal(position.size.area)
        self._wants_findings = wants_findings
        self._query = uuid4().hex
        self._post = Post()
        self._threads: Counter[str] = Counter()
        self._idle: Counter[str] = Counter()
        self._tasks: set[Future[Receipt | None]] = set()
        self._runners: WeakKeyDictionary[Future[Any], str] = WeakKeyDictionary()
        self._started = 0
        self._nodes: dict[str, int] = {}
        self._roll_call: Future[dict[str, int]] | None = None
        self._next_roll_call = 0.0
        self._said_waiting = False

    @property
    def count(self) -> int:
        return self._threads.total()

    @property
    def budget_factor(self) -> int:
        return budget_factor_after(self._started)

    @property
    def nodes(self) -> int:
        return sum(self._nodes.values())

    @property
    def has_room(self) -> bool:
        return bool(self._idle)

    def start(self, work: Task, near: Future[Any] | None) -> Future[Receipt | None]:
        home = self._runners[near] if near else None
        worker = home if home and home in self._idle else next(iter(self._idle))
        self._post.send(self._journal.take(), None)
        pages, least_work = self._post.take(worker), _LEAST_WORK_TO_SHARE * self.count
        order = Order(self._query, self._position, work, self._wants_findings, pages, least_work)
        future = self._link.send(worker, order)
        self._tasks.add(future)
        self._started += 1
        self._runners[future] = worker
        self._count_idle()
        return future

    def stop(self, future: Future[Receipt | None]) -> None:
        future.cancel()

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        self._link.check()
        if self._roll_call is None and time.monotonic() >= self._next_roll_call:
            self._roll_call = self._link.call_roll()
        awaited = [*futures, self._roll_call] if self._roll_call else [*futures]
        if not awaited:
            time.sleep(patience)
        elif not any(future.done() for future in awaited):  # `wait` misses a fresh cancellation
            wait(awaited, patience, FIRST_COMPLETED)
        if self._roll_call and self._roll_call.done():
            self._follow(self._roll_call.result())
            self._roll_call = None
            self._next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
        return [future for future in futures if future.done()]

    def collect(self, future: Future[Receipt | None]) -> Report:
        self._tasks.remove(future)
        worker = self._runners[future]
        if self._link.is_refused(worker):
            del self._threads[worker]
        self._count_idle()
        if future.cancelled() or (receipt := future.result()) is None:
            return Report([], None, [])
        self._nodes[receipt.search] = max(receipt.nodes, self._nodes.get(receipt.search, 0))
        self._search.replay(receipt.page, _LEAST_WORK_FOR_COORDINATOR)
        self._post.send(receipt.page, worker)
        return receipt.report

    def share(self) -> None:
        if len(self._journal) >= _STORES_PER_PAGE:
            self._post.send(self._journal.take(), None)

    def close(self) -> None:
        for future in self._tasks:
            future.cancel()

    def _count_idle(self) -> None:
        self._idle = self._threads - Counter(self._runners[future] for future in self._tasks)

    def _follow(self, threads: dict[str, int]) -> None:
        """Take on the workers that have come, and give up the tasks of those that have gone."""
        if not threads and not self._said_waiting:
            _log.warning("waiting for a worker to join %s.", self._link.address)
        self._said_waiting = not threads
        self._threads = Counter(threads)
        self._count_idle()
        self._post.address(threads)
        for future in self._tasks:
            if self._runners[future] not in threads:
                future.cancel()

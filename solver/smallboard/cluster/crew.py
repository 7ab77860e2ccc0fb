"""One query's use of a cluster: which worker gets a task, and what it is told."""

from __future__ import annotations

import logging
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TYPE_CHECKING, Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from smallboard.cluster.messages import Order, Receipt
from smallboard.cluster.post import Post
from smallboard.engine.search import Search
from smallboard.games.position import Position
from smallboard.search import task
from smallboard.search.task import Finding, Report, Task

if TYPE_CHECKING:
    from smallboard.cluster.link import Link

# One running and one queued, so that a worker does not wait out a round trip.
_TASKS_PER_THREAD = 2
_SECONDS_BETWEEN_ROLL_CALLS = 0.5

_log = logging.getLogger("smallboard.cluster")


class ClusterCrew:
    """A task is tied to one worker. If that goes, the report is empty, and its tests wait again."""

    budget_factor = 4

    def __init__(self, link: Link, position: Position, search: Search) -> None:
        self._link = link
        self._position = position
        self._search = search
        self._query = uuid4().hex
        self._post = Post()
        self._threads: dict[str, int] = {}
        self._load: Counter[str] = Counter()
        self._tasks: dict[Future[Receipt | None], Task] = {}
        self._runners: WeakKeyDictionary[Future[Any], str] = WeakKeyDictionary()
        self._nodes: dict[str, int] = {}
        self._roll_call: Future[dict[str, int]] | None = None
        self._next_roll_call = 0.0
        self._said_waiting = False

    @property
    def count(self) -> int:
        return sum(self._threads.values())

    @property
    def has_idle(self) -> bool:
        return any(self._busyness(worker) < 1 for worker in self._threads)

    @property
    def has_room(self) -> bool:
        return any(self._busyness(worker) < _TASKS_PER_THREAD for worker in self._threads)

    @property
    def nodes(self) -> int:
        return sum(self._nodes.values())

    def start(self, work: Task, after: Future[Any] | None) -> Future[Receipt | None]:
        worker = self._choose(None if after is None else self._runners[after])
        order = Order(self._query, self._position, work, self._post.take(worker))
        future = self._link.send(worker, order)
        self._tasks[future], self._runners[future] = work, worker
        self._load[worker] += 1
        return future

    def _choose(self, home: str | None) -> str:
        return min(self._threads, key=lambda worker: (self._busyness(worker), worker != home))

    def stop(self, future: Future[Receipt | None]) -> None:
        future.cancel()

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        awaited = [*futures, self._roll_call] if self._roll_call else [*futures]
        if not awaited:
            time.sleep(patience if self._next_roll_call else 0)
        elif not any(future.done() for future in awaited):  # `wait` misses a fresh cancellation
            wait(awaited, patience, FIRST_COMPLETED)
        self._follow_workers()
        return [future for future in futures if future.done()]

    def collect(self, future: Future[Receipt | None]) -> Report:
        work, worker = self._tasks.pop(future), self._runners[future]
        self._load[worker] -= 1
        if future.cancelled() or (receipt := future.result()) is None:
            if self._link.is_refused(worker):
                self._threads.pop(worker, None)
            return Report([], None, [])
        self._nodes[receipt.search] = max(receipt.nodes, self._nodes.get(receipt.search, 0))
        findings = receipt.report.findings + [
            task.finding_of(node, 1 - work.target, -result.bound)
            for node, result in zip(work.nodes, receipt.report.results, strict=False)
        ]
        task.take_in(self._search, findings)
        self._post.send(findings, worker)
        return receipt.report

    def share(self, finding: Finding) -> None:
        self._post.add(finding)

    def close(self) -> None:
        for future in self._tasks:
            future.cancel()

    def _busyness(self, worker: str) -> float:
        return self._load[worker] / self._threads[worker]

    def _follow_workers(self) -> None:
        """Take on the workers that have come, and give up the tasks of those that have gone."""
        self._link.check()
        if self._roll_call is None and time.monotonic() >= self._next_roll_call:
            self._roll_call = self._link.call_roll()
        if self._roll_call is None or not self._roll_call.done():
            return
        self._threads, self._roll_call = self._roll_call.result(), None
        self._next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
        if not self._threads and not self._said_waiting:
            _log.warning("waiting for a worker to join %s.", self._link.address)
        self._said_waiting = not self._threads
        self._post.address(self._threads)
        for future in self._tasks:
            if self._runners[future] not in self._threads:
                future.cancel()

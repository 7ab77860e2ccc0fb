"""One session's use of a cluster: which worker gets a job, and what it is told."""

import logging
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import Journal
from smallboard.games.position import Position
from smallboard.proof.executors.dask.broadcast import Broadcast
from smallboard.proof.executors.dask.link import Link
from smallboard.proof.executors.dask.messages import Order, Receipt
from smallboard.proof.job import Job, Report

LEAST_SECONDS = 0.25  # or a worker would spend much of its time waiting for messages
_SECONDS_TO_HANDLE_A_JOB = 0.006
_SECONDS_BETWEEN_ROLL_CALLS = 0.5
_SECONDS_BEFORE_GROWING = 5.0  # a shorter solve would end before more workers had started
_SECONDS_OF_A_REQUEST = 60.0  # so that one idle moment does not cancel it
# The least work of a shared entry is in proportion to the cluster's threads and, for long jobs, to
# their budget. So what a worker takes in with a job grows with neither.

_LEAST_WORK_TO_SHARE = 6
_ENTRIES_PER_JOB = 40_000
_LEAST_WORK_FOR_COORDINATOR = 256  # it searches only for moments

_log = logging.getLogger("smallboard.cluster")


def least_seconds_for(threads: int) -> float:
    return max(LEAST_SECONDS, _SECONDS_TO_HANDLE_A_JOB * threads)


class DaskExecutor:
    """A job is tied to one worker. If that goes, the report is empty, and its tests wait again.

    No job is queued behind another: it would start without what the other finds.
    """

    def __init__(self, link: Link, position: Position, search: Search) -> None:
        self.count = 0
        self._link = link
        self._position = position
        self._search = search
        self._journal = search.journal = Journal(position.size.area)
        self._session = uuid4().hex
        self._began = time.monotonic()
        self._growing_until = 0.0
        self._broadcast = Broadcast()
        self._threads: Counter[str] = Counter()
        self._idle: Counter[str] = Counter()
        self._runners: dict[Future[Receipt | None], str] = {}
        self._ended: SimpleQueue[Future[Any]] = SimpleQueue()
        self._nodes: dict[str, int] = {}
        self._roll_call: Future[dict[str, int]] | None = None
        self._next_roll_call = 0.0
        self._said_waiting = False

    @property
    def nodes(self) -> int:
        return sum(self._nodes.values())

    @property
    def least_seconds(self) -> float:
        return least_seconds_for(self.count)

    @property
    def has_room(self) -> bool:
        return bool(self._idle)

    def start(self, job: Job, near: str | None) -> Future[Receipt | None]:
        worker = near if near and near in self._idle else next(iter(self._idle))
        self.share(self._journal.take())
        least_work = self.count * max(_LEAST_WORK_TO_SHARE, job.budget // _ENTRIES_PER_JOB)
        job = job._replace(least_journal_work=least_work)
        order = Order(self._session, self._position, job, self._broadcast.take(worker))
        future = self._link.send(worker, order)
        future.add_done_callback(self._ended.put)
        self._runners[future] = worker
        self._idle[worker] -= 1
        if not self._idle[worker]:
            del self._idle[worker]
        return future

    def stop(self, future: Future[Receipt | None]) -> None:
        future.cancel()

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        self._link.check()
        if self._roll_call is None and time.monotonic() >= self._next_roll_call:
            self._roll_call = self._link.call_roll(self._session, self._threads_wanted())
            self._roll_call.add_done_callback(self._ended.put)
        ended = []
        with suppress(Empty):
            ended.append(self._ended.get(timeout=patience))
            while True:
                ended.append(self._ended.get_nowait())
        if self._roll_call and self._roll_call.done():
            self._follow(self._roll_call.result())
            self._roll_call = None
            self._next_roll_call = time.monotonic() + _SECONDS_BETWEEN_ROLL_CALLS
        return [future for future in ended if future in self._runners]

    def collect(self, future: Future[Receipt | None]) -> Report:
        worker = self._runners.pop(future)
        if self._link.is_refused(worker):
            self._set_threads(self._threads - Counter({worker: self._threads[worker]}))
        elif worker in self._threads:
            self._idle[worker] += 1
        if future.cancelled() or (receipt := future.result()) is None:
            return Report([])
        self._nodes[receipt.search] = max(receipt.nodes, self._nodes.get(receipt.search, 0))
        self._search.replay(receipt.report.page, _LEAST_WORK_FOR_COORDINATOR)
        self._broadcast.send(receipt.report.page, worker)
        return receipt.report._replace(runner=worker)

    def share(self, page: bytes) -> None:
        self._broadcast.send(page, None)

    def close(self) -> None:
        for future in self._runners:
            future.cancel()
        self._link.withdraw(self._session)

    def _threads_wanted(self) -> int:
        """For a cluster that starts workers on demand: twice as many, while all are kept busy."""
        now = time.monotonic()
        if now - self._began >= _SECONDS_BEFORE_GROWING and not self._idle:
            self._growing_until = now + _SECONDS_OF_A_REQUEST
        return max(self.count, 1) * (2 if now < self._growing_until else 1)

    def _set_threads(self, threads: Counter[str]) -> None:
        self._threads, self.count = threads, threads.total()
        self._idle = threads - Counter(self._runners.values())

    def _follow(self, threads: dict[str, int]) -> None:
        """Take on the workers that have come, and give up the jobs of those that have gone."""
        if not threads and not self._said_waiting:
            _log.warning("waiting for a worker to join %s.", self._link.address)
        self._said_waiting = not threads
        self._set_threads(Counter(threads))
        self._broadcast.address(threads)
        for future, worker in self._runners.items():
            if worker not in threads:
                future.cancel()

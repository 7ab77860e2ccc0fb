"""One session's view of a cluster: which workers it has, and what each of them is running."""

import logging
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar
from uuid import uuid4

from smallboard.proof.executors.dask.link import Link
from smallboard.proof.executors.dask.messages import Order, TaskOrder

T = TypeVar("T")

_SECONDS_BETWEEN_ROLL_CALLS = 0.5
_SECONDS_BEFORE_GROWING = 5.0  # a shorter solve would end before more workers had started
_SECONDS_OF_A_REQUEST = 60.0  # so that one idle moment does not cancel it

_log = logging.getLogger("smallboard.cluster")


class Roster:
    """What the executors share. An order is tied to one worker, and is lost if that goes."""

    def __init__(self, link: Link) -> None:
        self.count = 0
        self._link = link
        self._session = uuid4().hex
        self._began = time.monotonic()
        self._growing_until = 0.0
        self._threads: Counter[str] = Counter()
        self._idle: Counter[str] = Counter()
        self._runners: dict[Future[Any], str] = {}
        self._ended: SimpleQueue[Future[Any]] = SimpleQueue()
        self._roll_call: Future[dict[str, int]] | None = None
        self._next_roll_call = 0.0
        self._said_waiting = False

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

    def close(self) -> None:
        for future in self._runners:
            future.cancel()
        self._link.withdraw(self._session)

    def _send(self, worker: str, order: Order | TaskOrder) -> Future[Any]:
        future = self._link.send(worker, order)
        future.add_done_callback(self._ended.put)
        self._runners[future] = worker
        self._idle[worker] -= 1
        if not self._idle[worker]:
            del self._idle[worker]
        return future

    def _receive(self, future: Future[T | None]) -> tuple[str, T | None]:
        """The worker, and its receipt. That is None if the order was lost."""
        worker = self._runners.pop(future)
        if self._link.is_refused(worker):
            self._set_threads(self._threads - Counter({worker: self._threads[worker]}))
        elif worker in self._threads:
            self._idle[worker] += 1
        return worker, None if future.cancelled() else future.result()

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
        """Take on the workers that have come, and give up the orders of those that have gone."""
        if not threads and not self._said_waiting:
            _log.warning("Warning: waiting for a worker to join %s.", self._link.address)
        self._said_waiting = not threads
        self._set_threads(Counter(threads))
        for future, worker in self._runners.items():
            if worker not in threads:
                future.cancel()

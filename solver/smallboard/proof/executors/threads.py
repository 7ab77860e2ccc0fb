"""This machine's threads, each with its own search over the shared transposition table."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from typing import Any, ClassVar, TypeVar

from smallboard.engine.search.alphabeta import Search
from smallboard.proof import job as jobs
from smallboard.proof.deadline import Deadline
from smallboard.proof.job import Job, Report

T = TypeVar("T")

_SECONDS_TO_HANDLE_A_JOB = 0.001


class SearchThreads:
    """Threads and searches are made only when they are needed."""

    on_start: ClassVar[Callable[[], None] | None] = None
    """Each new thread of the process calls it first."""

    def __init__(self, count: int, new_search: Callable[[], Search]) -> None:
        self.count = count
        self._new_search = new_search
        self._pool = ThreadPoolExecutor(count, "smallboard", SearchThreads.on_start)
        self._idle: list[Search] = []
        self._busy: dict[Future[Any], Search] = {}
        self._nodes_before: dict[Search, int] = {}
        self.collected_nodes = 0
        """Those of the calls that have been collected. Unlike `nodes`, it never moves by itself."""

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self.count

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in (*self._idle, *self._busy.values()))

    def start(self, call: Callable[[Search], T]) -> Future[T]:
        search = self._idle.pop() if self._idle else self._new_search()
        search.stopped = False
        self._nodes_before[search] = search.nodes
        try:
            future = self._pool.submit(call, search)
            self._busy[future] = search
        except BaseException:  # such as Ctrl-C, which must not leave a search running unseen
            search.stopped = True
            raise
        return future

    def stop(self, future: Future[Any]) -> None:
        """Ask a call to end at once. It must still be collected."""
        self._busy[future].stopped = True

    def collect(self, future: Future[T], *, keep_search: bool = True) -> T:
        result = future.result()
        search = self._busy.pop(future)
        self.collected_nodes += search.nodes - self._nodes_before.pop(search)
        if keep_search:
            self._idle.append(search)
        return result

    def run(self, call: Callable[[Search], T], count: int, deadline: Deadline) -> list[T]:
        """Its results on so many threads. None is left running, even by TimeUp or Ctrl-C."""
        futures = [self.start(call) for _ in range(count)]
        try:
            while wait(futures, deadline.patience).not_done:
                deadline.check()
        finally:
            for future in futures:
                self.stop(future)
            results = list(map(self.collect, futures))
        return results

    def close(self) -> None:
        for future in self._busy:
            self.stop(future)
        self._pool.shutdown()


class ThreadExecutor:
    """Runs jobs on threads that share the coordinator's transposition table."""

    nodes = 0

    def __init__(self, threads: SearchThreads) -> None:
        self._threads = threads
        self.count = threads.count
        # A lone thread's jobs must not depend on the clock, so that its search repeats exactly.
        self.least_seconds = _SECONDS_TO_HANDLE_A_JOB * threads.count if threads.count > 1 else 0.0

    @property
    def has_room(self) -> bool:
        return self._threads.has_room

    def start(self, job: Job, near: str | None) -> Future[Report]:
        return self._threads.start(partial(jobs.run, job=job))

    def stop(self, future: Future[Report]) -> None:
        self._threads.stop(future)

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        return wait(futures, patience, FIRST_COMPLETED).done

    def collect(self, future: Future[Report]) -> Report:
        return self._threads.collect(future)

    def share(self, page: bytes) -> None:
        pass

    def close(self) -> None:
        pass

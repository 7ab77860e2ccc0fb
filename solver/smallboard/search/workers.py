"""The threads of one query, each with its own search over the shared transposition table."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from smallboard.engine.search import Search

T = TypeVar("T")


class Workers:
    def __init__(self, count: int, new_search: Callable[[], Search]) -> None:
        self.count = count
        self._new_search = new_search
        self._executor = ThreadPoolExecutor(count, thread_name_prefix="smallboard")
        self._idle: list[Search] = []
        self._busy: dict[Future[Any], Search] = {}

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self.count

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in (*self._idle, *self._busy.values()))

    def start(self, job: Callable[[Search], T]) -> Future[T]:
        search = self._idle.pop() if self._idle else self._new_search()
        search.stopped = False
        try:
            future = self._executor.submit(job, search)
            self._busy[future] = search
        except BaseException:  # such as Ctrl-C, which must not leave a search running unseen
            search.stopped = True
            raise
        return future

    def stop(self, future: Future[Any]) -> None:
        """Ask a job to end at once. It must still be collected."""
        self._busy[future].stopped = True

    def collect(self, future: Future[T], *, keep_search: bool = True) -> T:
        result = future.result()
        search = self._busy.pop(future)
        if keep_search:
            self._idle.append(search)
        return result

    def close(self) -> None:
        for future in self._busy:
            self.stop(future)
        self._executor.shutdown()

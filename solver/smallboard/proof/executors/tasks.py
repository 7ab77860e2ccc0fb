"""Work that stands alone, unlike the jobs of one proof: a task shares no table with another.

Every task of a run gets the same *kit*, which reaches each worker only once. Kits, tasks and their
results are pickled.
"""

import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol


class Allowance(NamedTuple):
    """What a task may use."""

    threads: int
    memory: int
    stop: threading.Event
    """Once it is set, nobody wants the result."""


Task = Callable[[Any, Allowance], Any]
"""Called with the kit. It returns None only if it was stopped."""


class TaskExecutor(Protocol):
    @property
    def count(self) -> int:
        """How many tasks can run at once."""

    @property
    def idle(self) -> int:
        """How many more can start now."""

    def start(self, task: Task) -> Future[Any]: ...

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        """Those that have ended, after waiting up to `patience` seconds for one."""

    def collect(self, future: Future[Any]) -> Any:
        """The task's result or its error. None if it was lost."""

    def close(self) -> None:
        """Stop those that are running."""

"""Whoever runs a coordinator's tasks: this machine's threads, or the workers of a cluster."""

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any, Protocol

from smallboard.search import task
from smallboard.search.task import Report, Task
from smallboard.search.workers import Workers


class Crew(Protocol):
    @property
    def count(self) -> int:
        """How many tasks can run at once."""

    @property
    def nodes(self) -> int:
        """Those searched on other machines."""

    @property
    def budget_factor(self) -> int:
        """How much larger a task must be than a thread's, to be worth sending."""

    @property
    def least_share(self) -> float:
        """The share of its budget that a task should be expected to use."""

    @property
    def has_room(self) -> bool:
        """Whether a thread is idle."""

    def start(self, work: Task, near: Future[Any] | None) -> Future[Any]:
        """Run the task on an idle thread, of the worker that ran the task `near` if it has one."""

    def stop(self, future: Future[Any]) -> None:
        """Ask a task to end at once. It must still be collected."""

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        """Those that have ended, after waiting up to `patience` seconds for one."""

    def collect(self, future: Future[Any]) -> Report:
        """The report, which is empty if the task was lost."""

    def share(self) -> None:
        """Pass on what the coordinator has put in its own transposition table."""

    def close(self) -> None: ...


class LocalCrew:
    """Threads, which share the coordinator's transposition table."""

    nodes = 0
    budget_factor = 1
    least_share = 0.0

    def __init__(self, threads: Workers, wants_findings: bool) -> None:
        self._threads = threads
        self._wants_findings = wants_findings
        self.count = threads.count

    @property
    def has_room(self) -> bool:
        return self._threads.has_room

    def start(self, work: Task, near: Future[Any] | None) -> Future[Report]:
        run = partial(task.run, task=work, wants_findings=self._wants_findings)
        return self._threads.start(run)

    def stop(self, future: Future[Report]) -> None:
        self._threads.stop(future)

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        return wait(futures, patience, FIRST_COMPLETED).done

    def collect(self, future: Future[Report]) -> Report:
        return self._threads.collect(future)

    def share(self) -> None:
        pass

    def close(self) -> None:
        pass

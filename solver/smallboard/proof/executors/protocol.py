"""What the coordinator asks of whoever runs its jobs."""

from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any, Protocol

from smallboard.engine.search.alphabeta import Search
from smallboard.games.position import Position
from smallboard.proof.executors.tasks import TaskExecutor
from smallboard.proof.job import Job, Report


class Executor(Protocol):
    @property
    def count(self) -> int:
        """How many jobs can run at once."""

    @property
    def has_room(self) -> bool:
        """Whether a thread is idle."""

    @property
    def least_seconds(self) -> float:
        """How long a job must be for the coordinator to keep every thread fed."""

    @property
    def nodes(self) -> int:
        """Those searched on other machines."""

    def start(self, job: Job, near: str | None) -> Future[Any]:
        """Run the job on an idle thread, of the runner `near` if that has one."""

    def stop(self, future: Future[Any]) -> None:
        """Ask a job to end at once. It must still be collected."""

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        """Those that have ended, after waiting up to `patience` seconds for one."""

    def collect(self, future: Future[Any]) -> Report:
        """The report, which is empty if the job was lost."""

    def share(self, page: bytes) -> None:
        """Pass on a page that the coordinator has put in its own transposition table."""

    def close(self) -> None: ...


class Cluster(Protocol):
    def executor(self, position: Position, search: Search) -> Executor:
        """For the jobs of one session, whose coordinator has this search."""

    def task_executor(self, kit: object) -> TaskExecutor: ...

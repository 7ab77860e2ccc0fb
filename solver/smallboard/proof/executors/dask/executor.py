"""One session's use of a cluster: which worker gets a job or a task, and what it is told."""

import pickle
from concurrent.futures import Future
from typing import Any

from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.journal import Journal
from smallboard.games.position import Position
from smallboard.proof.executors.dask.broadcast import Broadcast
from smallboard.proof.executors.dask.link import Link
from smallboard.proof.executors.dask.messages import Order, Receipt, TaskOrder, TaskReceipt
from smallboard.proof.executors.dask.roster import Roster
from smallboard.proof.executors.tasks import Task
from smallboard.proof.job import Job, Report

LEAST_SECONDS = 0.25  # or a worker would spend much of its time waiting for messages
_SECONDS_TO_HANDLE_A_JOB = 0.006
# The least work of a shared entry is in proportion to the cluster's threads and, for long jobs, to
# their budget. So what a worker takes in with a job grows with neither.
_LEAST_WORK_TO_SHARE = 6
_ENTRIES_PER_JOB = 40_000
_LEAST_WORK_FOR_COORDINATOR = 256  # it searches only for moments


def least_seconds_for(threads: int) -> float:
    return max(LEAST_SECONDS, _SECONDS_TO_HANDLE_A_JOB * threads)


class DaskCluster:
    def __init__(self, link: Link) -> None:
        self._link = link

    def executor(self, position: Position, search: Search) -> "DaskExecutor":
        return DaskExecutor(self._link, position, search)

    def task_executor(self, kit: object) -> "DaskTaskExecutor":
        return DaskTaskExecutor(self._link, kit)


class DaskExecutor(Roster):
    """If a job's worker goes, the report is empty, and its tests wait again.

    No job is queued behind another: it would start without what the other finds.
    """

    def __init__(self, link: Link, position: Position, search: Search) -> None:
        super().__init__(link)
        self._position = position
        self._search = search
        self._journal = search.journal = Journal(position.size.area)
        self._broadcast = Broadcast()
        self._nodes: dict[str, int] = {}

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
        return self._send(worker, order)

    def stop(self, future: Future[Receipt | None]) -> None:
        future.cancel()

    def collect(self, future: Future[Receipt | None]) -> Report:
        worker, receipt = self._receive(future)
        if receipt is None:
            return Report([])
        self._nodes[receipt.search] = max(receipt.nodes, self._nodes.get(receipt.search, 0))
        self._search.replay(receipt.report.page, _LEAST_WORK_FOR_COORDINATOR)
        self._broadcast.send(receipt.report.page, worker)
        return receipt.report._replace(runner=worker)

    def share(self, page: bytes) -> None:
        self._broadcast.send(page, None)

    def _follow(self, threads: dict[str, int]) -> None:
        super()._follow(threads)
        self._broadcast.address(threads)


class DaskTaskExecutor(Roster):
    """The kit goes with a worker's tasks until one of them has come back."""

    def __init__(self, link: Link, kit: object) -> None:
        super().__init__(link)
        self._kit = pickle.dumps(kit)
        self._equipped: set[str] = set()

    @property
    def idle(self) -> int:
        return self._idle.total()

    def start(self, task: Task) -> Future[TaskReceipt | None]:
        ((worker, _),) = self._idle.most_common(1)
        kit = None if worker in self._equipped else self._kit
        return self._send(worker, TaskOrder(self._session, kit, task))

    def collect(self, future: Future[TaskReceipt | None]) -> Any:
        worker, receipt = self._receive(future)
        if receipt is None:
            self._equipped.discard(worker)
            return None
        if receipt.error:
            raise receipt.error
        self._equipped.add(worker)
        return receipt.result

"""Hands out runs of numbered items to an executor's workers, until none is left."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from time import monotonic
from typing import Any, NamedTuple

from smallboard.proof.executors.tasks import Task, TaskExecutor
from smallboard.saving import OnProgress

_SECONDS_BETWEEN_LOOKS = 0.25


class Stage(ABC):
    """One kind of check, of the items in `span` but for the runs that are `done`."""

    def __init__(self, span: range, done: Iterable[range] = ()) -> None:
        self.span = span
        self.running = 0
        self.seconds_each = 0.0
        """For an item of the last task. It only sizes tasks."""
        self._runs: deque[range] = deque()
        last = span.stop
        for run in sorted(done, key=lambda run: -run.stop):
            self.put_back(range(max(run.stop, span.start), last))
            last = min(last, run.start)
        self.put_back(range(span.start, last))
        self.resumed = self.done = len(span) - self.waiting

    @property
    def waiting(self) -> int:
        return sum(map(len, self._runs))

    @property
    def is_ready(self) -> bool:
        """Whether it has a task to give."""
        return bool(self._runs)

    def take(self, workers: int, idle: int) -> range:
        size, run = max(self._share(workers, idle), 1), self._runs.popleft()
        self.put_back(run[size:])
        self.running += 1
        return run[:size]

    def put_back(self, run: range) -> None:
        if run:
            self._runs.appendleft(run)

    def receive(self, run: range, result: Any, seconds: float) -> None:
        """What a task leaves undone, or loses, waits again."""
        self.running -= 1
        if done := 0 if result is None else self.take_in(run, result):
            self.done += done
            self.seconds_each = seconds / done
        self.put_back(run[done:])

    @abstractmethod
    def _share(self, workers: int, idle: int) -> int:
        """How many items the next task should have."""

    @abstractmethod
    def task(self, run: range, workers: int) -> Task: ...

    @abstractmethod
    def take_in(self, run: range, result: Any) -> int:
        """Gives how many of the run's items are done, from the first."""


class _Running(NamedTuple):
    stage: Stage
    run: range
    began: float


class Dispatcher:
    def __init__(self, executor: TaskExecutor, on_progress: OnProgress) -> None:
        self._executor = executor
        self._on_progress = on_progress
        self._running: dict[Future[Any], _Running] = {}

    def begin(self, *stages: Stage) -> None:
        """Give each idle worker a task, of the first stage that has one."""
        executor = self._executor
        for stage in stages:
            while executor.idle and stage.is_ready:
                run = stage.take(executor.count, executor.idle)
                task, began = stage.task(run, executor.count), monotonic()
                self._running[executor.start(task)] = _Running(stage, run, began)

    def finish(self, title: str, *stages: Stage) -> None:
        total = sum(len(stage.span) for stage in stages)
        while self._running or any(stage.waiting for stage in stages):
            self._on_progress(title, sum(stage.done for stage in stages), total)
            self.begin(*stages)
            for future in self._executor.finished(self._running, _SECONDS_BETWEEN_LOOKS):
                stage, run, began = self._running.pop(future)
                result = self._executor.collect(future)
                stage.receive(run, result, monotonic() - began)

"""Simulates many workers, from a proof that is recorded on one thread.

The recording has the result and the CPU time of every test, with jobs of the size that the workers
would get. They are replayed through the real coordinator on a simulated clock.

A replay starts some tests that the recorded proof never ran. One that answers a move which the
recording refuted takes the mean time of a test, and fails to refute it. Any other takes a whole
job, and goes against the prover. Only recorded tests count as useful work. The work that separate
transposition tables repeat is left out, so a real cluster is slower.
"""

import copy
import heapq
import itertools
import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from smallboard import Position, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.options import memory_bytes
from smallboard.proof import job as jobs
from smallboard.proof.branch import Branch, bounds_of, branches_of
from smallboard.proof.coordinator import Coordinator
from smallboard.proof.executors.dask.executor import least_seconds_for
from smallboard.proof.frontier import Frontier
from smallboard.proof.graph import INFINITE_MARGIN, Graph, Node, Test
from smallboard.proof.job import Job, Report, Result


@dataclass
class Recording:
    node: Node
    branches: list[Branch]
    target: int
    is_reached: bool = False
    needless: set[Test] = field(default_factory=set)
    """After the replies to the prover's moves that were refuted."""
    results: dict[Test, Result] = field(default_factory=dict)
    work: int = 0
    seconds: float = 0.0
    costs: dict[Test, float] = field(default_factory=dict)
    """In seconds, for all the times that a test was run."""

    def is_provers(self, target: int) -> bool:
        """Whether the side that wins the whole test is to move in a test with this target."""
        return (target == self.target) == self.is_reached


class Simulated(NamedTuple):
    seconds: float
    jobs: int
    useful_seconds: float
    """Of the recorded tests that it ran."""
    cpu_seconds: float
    """What the replay itself took, which is nearly all the coordinator's."""


def _copy_of(result: Result) -> Result:
    """The coordinator narrows the bounds of the branches that it is given."""
    return result._replace(branches=result.branches and list(map(copy.copy, result.branches)))


class _Executor:
    """What recording and replaying have in common."""

    nodes = 0

    def __init__(self, workers: int) -> None:
        self.count, self.least_seconds = workers, least_seconds_for(workers)

    def stop(self, future: Future[Report]) -> None:
        pass

    def collect(self, future: Future[Report]) -> Report:
        return future.result()


class _Recorder(_Executor):
    def __init__(self, workers: int, search: Search, recording: Recording) -> None:
        super().__init__(workers)
        self.has_room = True
        self._search, self._recording = search, recording

    def start(self, job: Job, near: str | None) -> Future[Report]:
        began, recording = time.thread_time(), self._recording
        report = jobs.run(self._search, job)._replace(seconds=time.thread_time() - began)
        work = sum(result.work for result in report.results)
        for node, result in zip(job.nodes, report.results, strict=False):
            test = (node, job.target)
            recording.results[test] = _copy_of(result)
            cost = report.seconds * result.work / work
            recording.costs[test] = recording.costs.get(test, 0) + cost
        recording.work += work
        recording.seconds += report.seconds
        self.has_room, future = False, Future[Report]()
        future.set_result(report)
        return future

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        self.has_room = True
        return list(futures)


class _Replayer(_Executor):
    def __init__(self, workers: int, recording: Recording, transit: float, handling: float) -> None:
        super().__init__(workers)
        self.clock = self.useful_seconds = 0.0
        self.jobs = 0
        self._recording, self._transit, self._handling = recording, transit, handling
        self._running: list[tuple[float, int, Future[Report]]] = []
        self._costs = dict(recording.costs)
        self._order = itertools.count()

    @property
    def has_room(self) -> bool:
        return len(self._running) < self.count

    def start(self, job: Job, near: str | None) -> Future[Report]:
        results, seconds = [], 0.0
        for node in job.nodes:
            result, cost = self._result((node, job.target), job.budget)
            results.append(result)
            seconds += cost
            is_spent = sum(each.work for each in results) >= job.budget
            if result.bound is None or result.bound < job.target or is_spent:
                break
        self.clock += self._handling / 2
        self.jobs += 1
        future = Future[Report]()
        future.set_result(Report(results, seconds))
        end = self.clock + self._transit + seconds
        heapq.heappush(self._running, (end, next(self._order), future))
        return future

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> Iterable[Future[Any]]:
        end, _, future = heapq.heappop(self._running)
        self.clock = max(self.clock, end) + self._handling / 2
        return [future]

    def _result(self, test: Test, budget: int) -> tuple[Result, float]:
        recording = self._recording
        if result := recording.results.get(test):
            self.useful_seconds += (cost := self._costs.pop(test, 0.0))
            return _copy_of(result), cost
        target = test[1]
        succeeds, work = not recording.is_provers(target), budget
        if test in recording.needless:
            succeeds, work = True, recording.work // len(recording.results)
        return Result(target - (not succeeds), work), work * recording.seconds / recording.work


class _NoSearch:
    """A replay knows only what was recorded."""

    work = 0

    def test(self, *_: object) -> None:
        return None

    def known(self, *_: object) -> tuple[int, int]:
        return -INFINITE_MARGIN, INFINITE_MARGIN

    def record(self, *_: object) -> None:
        pass


class _NoGraph(Graph):
    """The made-up results must not meet the recorded ones."""

    def prove(self, *_: object) -> None:
        pass


def record(position: Position, score: int, workers: int, memory: str | None = None) -> Recording:
    """The test of whether the score is at least `score`, with Black to move."""
    search = Search(engine.game_for(position), TranspositionTable(memory_bytes(memory)))
    node = search.game.node(position)
    recording = Recording(node, branches_of(search, node, 30_000, score), score)
    graph = Graph()
    recording.is_reached = _decide(recording, search, graph, _Recorder(workers, search, recording))
    for (node, target), result in recording.results.items():
        if not recording.is_provers(target) and graph.vertex(node).lower >= target:
            recording.needless |= {(branch.node, 1 - target) for branch in result.branches or ()}
    return recording


def simulate(recording: Recording, workers: int, transit: float, handling: float) -> Simulated:
    """`transit` is the seconds that a job's messages take, and `handling` the coordinator's."""
    began, replayer = time.process_time(), _Replayer(workers, recording, transit, handling)
    if _decide(recording, _NoSearch(), _NoGraph(), replayer) != recording.is_reached:
        raise AssertionError("the replay does not prove what the recording did")
    return Simulated(
        replayer.clock, replayer.jobs, replayer.useful_seconds, time.process_time() - began
    )


def _decide(recording: Recording, search: Any, graph: Graph, executor: Any) -> bool:
    branches = copy.deepcopy(recording.branches)
    coordinator = Coordinator(search, Frontier(graph, search), executor, None)
    coordinator.test(recording.node, branches, recording.target)
    return bounds_of(branches)[0] >= recording.target

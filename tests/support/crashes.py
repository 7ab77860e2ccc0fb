"""Kills a worker and then the coordinator, resumes, and audits what was run again."""

import multiprocessing
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from smallboard import Answer, Position, Solver
from smallboard.proof import coordinator
from smallboard.proof.checkpoints import checkpoint
from smallboard.proof.checkpoints.store import Store
from smallboard.proof.executors.dask import roster
from smallboard.proof.executors.dask.executor import DaskExecutor
from smallboard.proof.graph import Graph
from smallboard.proof.job import Job
from support.cluster import Cluster, wait_until


class Started(NamedTuple):
    job: Job
    nodes: int
    workers: int


class Audit(NamedTuple):
    score: int | None
    saved_before_kill: int
    saved: int
    run_again: int
    """Tests that were sent after the resume, though the checkpoint decides them."""


def crash_and_resume(cluster: Cluster, position: Position, nodes: int, budget: int | None) -> Audit:
    """The worker is killed after `nodes`, and the coordinator as many after it has noticed."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "checkpoint"
        with closing(_events(cluster.address, position, file, budget)) as events:
            first = _first(events, nodes)
            cluster.workers.pop(victim := next(iter(cluster.workers))).kill()
            wait_until(lambda: victim not in cluster.client.nthreads())
            noticed = _first(events, 0, workers=first.workers - 1)
            _first(events, noticed.nodes + nodes)
        before = _graph_in(file)
        cluster.forget()
        cluster.add_workers()
        *starts, answer = _events(cluster.address, position, file, budget)
        run_again = sum(
            not before.vertex(node).lower < job.target <= before.vertex(node).upper
            for job, *_ in starts
            for node in job.nodes
        )
        return Audit(answer.score, len(before.vertices), len(_graph_in(file).vertices), run_again)


def _graph_in(file: Path) -> Graph:
    with closing(Store(file, None)) as store:
        return store.read()[0]


def _first(events: Iterator[Started | Answer], nodes: int, workers: int | None = None) -> Started:
    for event in events:
        if isinstance(event, Started) and event.nodes >= nodes and workers in (None, event.workers):
            return event
    raise AssertionError("the solve ended before the kills: they must come after fewer nodes")


def _events(*arguments: Any) -> Iterator[Any]:
    """Runs a coordinator, which waits at each job that it starts. Closing this kills it."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_solve, args=(theirs, *arguments))
    process.start()
    theirs.close()
    try:
        with suppress(EOFError, ConnectionError):
            while True:
                yield ours.recv()
                ours.send("go on")
    finally:
        process.kill()
        process.join()


def _solve(
    pipe: Connection, address: str, position: Position, file: Path, budget: int | None
) -> None:
    start = DaskExecutor.start

    def starting(executor: DaskExecutor, job: Job, near: str | None) -> Any:
        pipe.send(Started(job, executor.nodes, executor.count))
        pipe.recv()
        return start(executor, job, near)

    DaskExecutor.start = starting
    if budget:
        coordinator.MOST_BUDGET, checkpoint.SECONDS_BETWEEN_SAVES = budget, 0
        roster._SECONDS_BETWEEN_ROLL_CALLS = 0  # or a fast machine might finish before it noticed
    solver = Solver(threads=1, memory="256M", tables=[], cluster=address)
    pipe.send(solver.solve(position, line=False, checkpoint=file))

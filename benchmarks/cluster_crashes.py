"""Kills a worker in mid-solve, then the coordinator, resumes, and counts the tests run again.

\b
python benchmarks/cluster_crashes.py wong 6x6
python benchmarks/cluster_crashes.py wong 7x5 --nodes 1500000

The worker that survives has its table emptied, so that only the checkpoint carries work over.
"""

import multiprocessing
import tempfile
from collections.abc import Iterator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import click
from cluster_support import Cluster

from smallboard import Answer, Position, Solver
from smallboard.executors.dask.executor import DaskExecutor
from smallboard.games import game_named
from smallboard.proof import checkpoint, coordinator
from smallboard.proof.graph import Graph
from smallboard.proof.job import Job
from smallboard.proof.store import Store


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
            cluster.workers.pop(next(iter(cluster.workers))).kill()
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
    raise click.ClickException("the solve ended before the kills: give fewer --nodes")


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
    solver = Solver(threads=1, memory="256M", tables=[], cluster=address)
    pipe.send(solver.solve(position, line=False, checkpoint=file))


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
@click.option("--nodes", default=8_000_000, show_default=True, help="The nodes before each kill.")
def main(game: str, size: str, nodes: int) -> None:
    position = game_named(game).position(size)
    with Cluster(workers=2) as cluster:
        audit = crash_and_resume(cluster, position, nodes, budget=None)
    expected = Solver().solve(position, line=False)  # from a table, if one is installed
    click.echo(
        f"score {audit.score}; {expected.score} by {expected.source}\n"
        f"positions saved before the coordinator was killed: {audit.saved_before_kill:,}; "
        f"in all: {audit.saved:,}; run again: {audit.run_again}"
    )
    if audit.score != expected.score or audit.run_again:
        raise click.ClickException("the scores differ, or finished work was lost")


if __name__ == "__main__":
    main()

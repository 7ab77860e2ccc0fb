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
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import click
from cluster_support import Cluster

from smallboard import Position, Solver
from smallboard.cluster.crew import ClusterCrew
from smallboard.games import game_named
from smallboard.search import coordinator
from smallboard.search.branch import Branch, Node
from smallboard.search.checkpoint import Checkpoint
from smallboard.search.task import Report, Task

_WORK_OF_A_LOOK_UP = 1


class Collected(NamedTuple):
    work: Task
    report: Report
    nodes: int
    workers: int


@dataclass
class Audit:
    """What the coordinators sent and got back."""

    score: int | None = None
    nodes: int = 0
    finished: int = 0
    finished_before_kill: int = 0
    run_again: int = 0
    """Tests that were searched, though a result in hand when they were sent decides them."""
    known: dict[Node, Branch] = field(default_factory=dict)

    def is_decided(self, node: Node, target: int) -> bool:
        return node in self.known and not self.known[node].is_open(target)


def crash_and_resume(cluster: Cluster, position: Position, nodes: int, task_work: int) -> Audit:
    """The worker is killed after `nodes`, and the coordinator as many after it has noticed."""
    audit = Audit()
    with tempfile.TemporaryDirectory() as folder:
        arguments = (cluster.address, position, Path(folder) / "checkpoint", task_work)
        with closing(_commits(audit, *arguments)) as commits:
            first = _first(commits, nodes)
            victim = cluster.workers.pop(next(iter(cluster.workers)))
            victim.kill()
            noticed = _first(commits, 0, workers=first.workers - 1)
            audit.nodes = _first(commits, noticed.nodes + nodes).nodes
        audit.finished_before_kill = audit.finished
        cluster.forget()
        cluster.add_workers()
        audit.nodes += max(commit.nodes for commit in _commits(audit, *arguments))
    return audit


def _first(commits: Iterator[Collected], nodes: int, workers: int | None = None) -> Collected:
    for commit in commits:
        if commit.nodes >= nodes and workers in (None, commit.workers):
            return commit
    raise click.ClickException("the solve ended before the kills: give fewer --nodes")


def _commits(audit: Audit, *arguments: Any) -> Iterator[Collected]:
    """Runs a coordinator, pausing where its checkpoint is written. Closing this kills it."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("spawn").Process(target=_solve, args=(theirs, *arguments))
    process.start()
    theirs.close()
    repeats: set[tuple[Node, int]] = set()
    latest = None
    try:
        with suppress(EOFError):
            while True:
                match event := ours.recv():
                    case Task(nodes, target):
                        repeats |= {(n, target) for n in nodes if audit.is_decided(n, target)}
                    case Collected():
                        _take_in(audit, latest := event, repeats)
                    case "committed" if latest:
                        yield latest
                    case int():
                        audit.score = event
    finally:
        process.kill()
        process.join()


def _take_in(audit: Audit, collected: Collected, repeats: set[tuple[Node, int]]) -> None:
    nodes, target, *_ = collected.work
    results = collected.report.results
    # Two orders of moves may lead to one test, which a worker then finds in its table.
    searched = [n for n, r in zip(nodes, results, strict=False) if r.work > _WORK_OF_A_LOOK_UP]
    if collected.report.branches is not None:
        searched.append(nodes[len(results)])
    audit.run_again += sum((node, target) in repeats for node in searched)
    audit.finished += len(results)
    for node, result in zip(nodes, results, strict=False):
        audit.known.setdefault(node, Branch(node, [], 0)).narrow_by_test(target, result.bound)


def _solve(pipe: Connection, address: str, position: Position, file: Path, task_work: int) -> None:
    start, collect, commit = ClusterCrew.start, ClusterCrew.collect, Checkpoint.commit
    tasks: dict[Any, Task] = {}

    def starting(crew: ClusterCrew, work: Task, near: Any) -> Any:
        pipe.send(work)
        tasks[future := start(crew, work, near)] = work
        return future

    def collecting(crew: ClusterCrew, future: Any) -> Report:
        work, report = tasks.pop(future), collect(crew, future)
        pipe.send(Collected(work, report._replace(findings=[]), crew.nodes, crew.count))
        return report

    def committing(checkpoint: Checkpoint) -> None:
        commit(checkpoint)
        pipe.send("committed")

    ClusterCrew.start, ClusterCrew.collect, Checkpoint.commit = starting, collecting, committing
    coordinator.TASK_WORK = task_work
    solver = Solver(threads=1, memory="256M", tables=[], cluster=address)
    pipe.send(solver.solve(position, line=False, checkpoint=file).score)


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
@click.option("--nodes", default=8_000_000, show_default=True, help="The nodes before each kill.")
def main(game: str, size: str, nodes: int) -> None:
    position = game_named(game).position(size)
    with Cluster(workers=2) as cluster:
        audit = crash_and_resume(cluster, position, nodes, coordinator.TASK_WORK)
    expected = Solver().solve(position, line=False)  # from a table, if one is installed
    click.echo(
        f"score {audit.score} in {audit.nodes:,} nodes; {expected.score} by {expected.source}\n"
        f"tests finished before the coordinator was killed: {audit.finished_before_kill:,}; "
        f"in all: {audit.finished:,}; run again: {audit.run_again}"
    )
    if audit.score != expected.score or audit.run_again:
        raise click.ClickException("the scores differ, or finished work was lost")


if __name__ == "__main__":
    main()

"""A SIMULATION of large clusters: the real coordinator replays the recorded costs of one solve.

\b
python benchmarks/cluster_simulation.py ganymede 6x6
python benchmarks/cluster_simulation.py wong 7x5 --workers 4

The recording is of one thread, with a cluster's budgets for its tasks. It has one transposition
table, so the simulation leaves out the work that real workers repeat, and flatters them.
"""

import math
import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any
from unittest.mock import patch

import click

from smallboard import Position, Solver
from smallboard.cluster.crew import ClusterCrew, budget_factor_after
from smallboard.games import game_named
from smallboard.search import task
from smallboard.search.branch import Branch
from smallboard.search.coordinator import Coordinator
from smallboard.search.crew import LocalCrew
from smallboard.search.split import Split
from smallboard.search.task import Report, Result, Task
from smallboard.search.watch import Watch

_UNLIMITED = 1_000_000


@dataclass(eq=False)
class Test:
    """Stands in for a node. With neither a bound nor branches, the recording never needed it."""

    work: int = 0
    bound: int | None = None
    branches: list[Branch] | None = None


@dataclass
class Recording:
    proofs: list[tuple[list[Branch], int]] = field(default_factory=list)
    tests: int = 0
    work: int = 0
    seconds: float = 0.0


def record(position: Position) -> Recording:
    recording, tests, spent, proofs = Recording(), {}, [], set()
    run, hand_out, take_in = task.run, Coordinator._hand_out, Coordinator._take_in

    def copied(branches: list[Branch]) -> list[Branch]:
        tests.update((branch, Test()) for branch in branches)
        return [replace(branch, node=tests[branch]) for branch in branches]

    def running(search: Any, **arguments: Any) -> Report:
        work, began = search.work, time.thread_time()
        report = run(search, **arguments)
        spent.append(search.work - work)
        recording.tests += len(report.results) + (report.branches is not None)
        recording.work += spent[-1]
        recording.seconds += time.thread_time() - began
        return report

    def handing_out(coordinator: Coordinator, proof: Split) -> None:
        if proof not in proofs:
            proofs.add(proof)
            recording.proofs.append((copied(proof.branches), proof.target))
        hand_out(coordinator, proof)

    def taking_in(coordinator: Coordinator, future: Future[Any], report: Report) -> None:
        sent = [tests[branch] for branch in coordinator._jobs[future].branches]
        take_in(coordinator, future, report)
        for test, result in zip(sent, report.results, strict=False):
            test.bound, test.work = result
        if report.branches is not None:
            too_big = sent[len(report.results)]
            too_big.work = spent[-1] - sum(result.work for result in report.results)
            too_big.branches = copied(report.branches)

    growing = property(lambda _: budget_factor_after(len(spent)))
    with (
        patch.object(task, "run", running),
        patch.multiple(Coordinator, _hand_out=handing_out, _take_in=taking_in),
        patch.object(LocalCrew, "budget_factor", growing),
    ):
        Solver(threads=1, memory="2G", tables=[]).solve(position, line=False)
    return recording


class NoSearch:
    """The coordinator's own search, whose effects are in the recording already."""

    work = 0

    def test(self, *_: object) -> None: ...

    def record(self, *_: object) -> None: ...

    def known(self, *_: object) -> tuple[float, float]:
        return -math.inf, math.inf


@dataclass
class SimulatedCrew:
    count: int
    seconds_per_work: float
    mean_work: int
    round_trip: float
    handling: float
    now: float = 0.0
    running: dict[Future[Any], tuple[float, Report]] = field(default_factory=dict)
    started: int = 0
    least_share = ClusterCrew.least_share

    @property
    def budget_factor(self) -> int:
        return budget_factor_after(self.started)

    @property
    def has_room(self) -> bool:
        return len(self.running) < self.count

    def start(self, work: Task, near: object) -> Future[Any]:
        results, branches, spent = [], None, 0
        for test in work.nodes:
            if test.branches is not None:
                branches, spent = [replace(b) for b in test.branches], spent + test.work
                break
            # A test that the proof never needed takes the mean of those that it did, and fails.
            unneeded = Result(work.target - 1, self.mean_work)
            results.append(unneeded if test.bound is None else Result(test.bound, test.work))
            spent += results[-1].work
            if results[-1].bound >= work.target or spent >= work.budget:
                break
        self.now += self.handling
        self.started += 1
        end = self.now + self.round_trip + spent * self.seconds_per_work
        self.running[future := Future()] = end, Report(results, branches, [])
        return future

    def stop(self, future: Future[Any]) -> None:
        self.running[future] = self.now, Report([], None, [])

    def finished(self, futures: Iterable[Future[Any]], patience: float) -> list[Future[Any]]:
        self.now = max(self.now, min(end for end, _ in self.running.values()))
        return [future for future in futures if self.running[future][0] <= self.now]

    def collect(self, future: Future[Any]) -> Report:
        return self.running.pop(future)[1]

    def share(self) -> None: ...


def simulate(recording: Recording, workers: int, round_trip: float, handling: float) -> float:
    """The seconds that the solve would take."""
    rate, mean_work = recording.seconds / recording.work, recording.work // recording.tests
    crew = SimulatedCrew(workers, rate, mean_work, round_trip, handling)
    coordinator = Coordinator(NoSearch, 1, Watch(None, None), None, lambda *_: crew)
    for branches, target in recording.proofs:
        coordinator.test([replace(branch) for branch in branches], target)
    return crew.now


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
@click.option("--workers", "counts", multiple=True, default=(2, 16, 256), show_default=True)
@click.option("--round-trip", default=0.01, show_default=True, help="Seconds a task is in transit.")
@click.option("--handling", default=0.004, show_default=True, help="Coordinator's seconds a task.")
def main(game: str, size: str, counts: tuple[int, ...], round_trip: float, handling: float) -> None:
    recording = record(game_named(game).position(size))
    if not recording.proofs:
        raise click.ClickException("this solve is too small to need a task")
    whole, chain = recording.seconds, simulate(recording, _UNLIMITED, 0, 0)
    click.echo(f"Recorded: {whole:.1f} CPU s of tasks. All that follows is a SIMULATION.")
    click.echo(f"unlimited workers, free messages: {chain:.1f} s, x{whole / chain:.1f}")
    for count in counts:
        seconds, free = (
            simulate(recording, count, round_trip, handling),
            simulate(recording, count, 0, 0),
        )
        parts = {
            "the chain of tests that wait for one another": chain,
            "too few workers": max(free - chain, 0),
            "messages and the coordinator": seconds - free,
        }
        click.echo(
            f"{count} workers: {seconds:.1f} s, x{whole / seconds:.1f}; "
            f"limited most by {max(parts, key=parts.__getitem__)}"
        )
        for cause, part in parts.items():
            click.echo(f"  {part:6.1f} s  {cause}")


if __name__ == "__main__":
    main()

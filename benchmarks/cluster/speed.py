"""Times a solve on two one-thread Dask workers against the same solve on two local threads.

\b
python benchmarks/cluster/speed.py
python benchmarks/cluster/speed.py wong:7x5 ganymede:6x5 --rounds 3

No tables are used, and every solve starts with empty transposition tables. The cluster is up
before the clock starts. It also gives what a job costs the coordinator and the scheduler.
"""

import gc
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import psutil

from smallboard import Position, Solver
from smallboard.games import game_named
from smallboard.proof.executors.dask.executor import DaskExecutor

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support.cluster import Cluster


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    nodes: float


def solve(position: Position, cluster: Cluster | None) -> tuple[int | None, Cost]:
    def cpu_seconds() -> float:
        return time.process_time() + (cluster.cpu_seconds() if cluster else 0)

    began, cpu_before = time.monotonic(), cpu_seconds()
    solver = Solver(threads=2, memory="2G", tables=[], cluster=cluster and cluster.address)
    answer = solver.solve(position, line=False)
    return answer.score, Cost(time.monotonic() - began, cpu_seconds() - cpu_before, answer.nodes)


def solve_on_workers(position: Position) -> tuple[int | None, Cost]:
    with (
        Cluster(workers=2) as cluster,  # only now, as even an idle one takes some CPU
        patch.object(DaskExecutor, "start", autospec=True, side_effect=DaskExecutor.start) as start,
    ):
        processes = (psutil.Process(), psutil.Process(cluster.scheduler.pid))
        before = [sum(process.cpu_times()[:2]) for process in processes]
        result = solve(position, cluster)
        ours, schedulers = (
            1000 * (sum(process.cpu_times()[:2]) - began) / start.call_count
            for process, began in zip(processes, before, strict=True)
        )
        jobs = start.call_count
        start.reset_mock()  # it holds the solver's client, which must close before the cluster
        gc.collect()
    click.echo(
        f"{jobs} jobs, each with {ours:.1f} ms of the coordinator's CPU and "
        f"{schedulers:.1f} ms of the scheduler's, waiting included"
    )
    return result


@click.command(help=__doc__)
@click.argument("boards", nargs=-1)
@click.option("--rounds", default=1, show_default=True, help="Take the median of this many.")
def main(boards: tuple[str, ...], rounds: int) -> None:
    for board in boards or ("wong:6x6", "ganymede:6x6"):
        game, _, size = board.partition(":")
        position, ratios = game_named(game).position(size), []
        for _ in range(rounds):
            score, local = solve(position, None)
            cluster_score, remote = solve_on_workers(position)
            if score is None or score != cluster_score:
                raise click.ClickException(f"the scores are {score} and {cluster_score}")
            for name, cost in (("threads", local), ("workers", remote)):
                click.echo(
                    f"{game} {size}, two {name}: score {score}, {cost.seconds:.1f} s, "
                    f"{cost.cpu_seconds:.1f} CPU s, {cost.nodes:,} nodes"
                )
            ratios.append([theirs / ours for theirs, ours in zip(remote, local, strict=True)])
        ratio = Cost(*map(statistics.median, zip(*ratios, strict=True)))
        click.echo(
            f"{game} {size}, workers over threads: time x{ratio.seconds:.2f}, "
            f"CPU x{ratio.cpu_seconds:.2f}, nodes x{ratio.nodes:.2f}"
        )


if __name__ == "__main__":
    main()

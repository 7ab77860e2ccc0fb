"""Kills a checkpointed solve at ten random moments, resuming each time, and counts the nodes.

python benchmarks/solve_crashes.py wong 6x6
"""

import multiprocessing
import random
import tempfile
import time
from pathlib import Path
from typing import Any

import click
from smallboard.search import watch

from smallboard import Position, Progress, Solver
from smallboard.games import game_named

KILLS = 10


def solve(position: Position, checkpoint: Path, nodes: Any, score: Any) -> None:
    def on_progress(progress: Progress) -> None:
        nodes.value = progress.answer.nodes

    watch.SECONDS_BETWEEN_REPORTS = 0.01  # so that a kill hides next to no nodes
    solver = Solver(threads=1, tables=[])
    answer = solver.solve(position, line=False, checkpoint=checkpoint, on_progress=on_progress)
    nodes.value, score.value = answer.nodes, answer.score


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
@click.option("--seed", default=1, show_default=True)
def main(game: str, size: str, seed: int) -> None:
    position, rng = game_named(game).position(size), random.Random(seed)
    whole = Solver(threads=1, tables=[]).solve(position, line=False)
    click.echo(f"unbroken: score {whole.score}, {whole.nodes:,} nodes")

    # The moments are counted in nodes, so that the machine's load does not move them.
    moments = sorted(rng.randrange(whole.nodes) for _ in range(KILLS))
    total, score = 0, multiprocessing.RawValue("i", 999)
    with tempfile.TemporaryDirectory() as folder:
        for moment in (*moments, float("inf")):
            nodes = multiprocessing.RawValue("q", 0)
            arguments = (position, Path(folder) / "checkpoint", nodes, score)
            process = multiprocessing.Process(target=solve, args=arguments)
            process.start()
            while process.is_alive() and total + nodes.value <= moment:
                time.sleep(0.002)
            process.kill()
            process.join()
            total += nodes.value
            click.echo(f"exit code {process.exitcode} after {nodes.value:,} nodes")
    click.echo(f"resumed: score {score.value}, {total:,} nodes, x{total / whole.nodes:.2f}")
    if score.value != whole.score:
        raise click.ClickException("the scores differ")


if __name__ == "__main__":
    main()

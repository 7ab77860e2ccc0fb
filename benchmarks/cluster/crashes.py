"""Kills a worker in mid-solve, then the coordinator, resumes, and counts the tests run again.

\b
python benchmarks/cluster/crashes.py wong 6x6
python benchmarks/cluster/crashes.py wong 7x5 --nodes 1500000

The worker that survives has its table emptied, so that only the checkpoint carries work over.
"""

import sys
from pathlib import Path

import click

from smallboard import Solver
from smallboard.games import game_named

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support.cluster import Cluster
from support.crashes import crash_and_resume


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

"""Counts the tests that are ready to run each time that a solve hands out work.

python benchmarks/solve_readiness.py wong 6x6
"""

import statistics
from unittest.mock import patch

import click

from smallboard import Solver
from smallboard.games import game_named
from smallboard.search.coordinator import Coordinator
from smallboard.search.split import Split


@click.command(help=__doc__)
@click.argument("game")
@click.argument("size")
def main(game: str, size: str) -> None:
    counts: list[int] = []
    hand_out = Coordinator._hand_out

    def counting(coordinator: Coordinator, proof: Split) -> None:
        counts.append(sum(split.ready for split in proof.undecided()))
        hand_out(coordinator, proof)

    with patch.object(Coordinator, "_hand_out", counting):
        Solver(tables=[]).solve(game_named(game).position(size), line=False)
    click.echo(f"ready tests: median {statistics.median(counts):.0f}, most {max(counts)}")
    for threads in (2, 8, 16, 32, 64):
        share = sum(count >= threads for count in counts) / len(counts)
        click.echo(f"at least {threads} for {share:.0%} of the time")


if __name__ == "__main__":
    main()

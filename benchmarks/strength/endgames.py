"""Finds from how many empty cells a full-size game is proven within a second, on all cores.

Each seeded game is played by estimates. Its positions are then solved from the end backwards, each
by a new solver, until one takes too long.
"""

import random
import statistics

import click
from common import FULL_SIZE, estimated_move, opening

from smallboard import Solver

SECONDS_A_MOVE = 0.02


def most_empty_cells_proven(start, seed, seconds):
    positions = [opening(start, random.Random(f"endgame {seed}"))]
    while not positions[-1].is_over:
        positions.append(positions[-1].play(estimated_move(positions[-1], SECONDS_A_MOVE)))
    proven = positions.pop()
    for position in reversed(positions):
        if Solver(tables=[]).solve(position, time_limit=seconds, line=False).score is None:
            break
        proven = position
    return len(proven.empty_cells())


@click.command(help=__doc__)
@click.option("--games", default=12, show_default=True)
@click.option("--time", "seconds", default=1.0, show_default=True)
def main(games, seconds):
    for name, start in FULL_SIZE.items():
        counts = [most_empty_cells_proven(start, seed, seconds) for seed in range(games)]
        click.echo(
            f"{name} {start.size}: from {statistics.median(counts):.0f} empty cells in half the "
            f"games; from {min(counts)} in all, and {max(counts)} at best"
        )


if __name__ == "__main__":
    main()

"""Holds the estimator of costs to real one-thread solves, by their nodes.

python benchmarks/solve/estimates.py [--large]

The estimator is not told the scores. The middle games are not among the proofs to which its
constants were fitted.
"""

import math
import random
import statistics
import time
from collections.abc import Iterator

import click

from smallboard import Ganymede, Position, Solver, Wong

STARTS = [(Wong, "6x5"), (Wong, "7x5"), (Ganymede, "5x5"), (Ganymede, "6x5")]
LARGE_STARTS = [(Wong, "6x6"), (Wong, "7x6"), (Ganymede, "6x6"), (Ganymede, "7x5")]
# With the number of random moves to play.
MIDDLE_GAMES = [
    (Wong, "6x6", 3),
    (Wong, "7x5", 1),
    (Wong, "7x6", 6),
    (Wong, "7x7", 10),
    (Ganymede, "6x5", 2),
    (Ganymede, "6x6", 6),
    (Ganymede, "7x5", 5),
    (Ganymede, "7x6", 9),
]


def cases(large: bool, seed: int) -> Iterator[tuple[str, Position]]:
    for game, size in STARTS + LARGE_STARTS * large:
        yield f"{game.name} {size}", game().position(size)
    rng = random.Random(seed)
    for game, size, plies in MIDDLE_GAMES:
        position = game().position(size)
        for _ in range(plies):
            position = position.play(rng.choice([move for move in position.moves() if move.place]))
        yield f"{game.name} {size} + {plies}", position


@click.command(help=__doc__)
@click.option("--large", is_flag=True, help="Add four larger starts, which take two minutes.")
@click.option("--samples", default=4, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(large: bool, samples: int, seed: int) -> None:
    click.echo(f"{'':18}{'nodes':>12}{'estimate':>12}  ratio  claimed  CPU seconds, estimated")
    errors, held = [], 0
    for name, position in cases(large, seed):
        solver = Solver(threads=1, tables=[])
        cost = solver.estimate_cost(position, time_limit=None, samples=samples, seed=seed)
        began = time.process_time()
        nodes = solver.solve(position, line=False).nodes
        seconds = time.process_time() - began
        errors.append(math.exp(abs(math.log(cost.nodes / nodes))))
        held += errors[-1] <= cost.uncertainty
        click.echo(
            f"{name:18}{nodes:12,}{cost.nodes:12,.0f}{cost.nodes / nodes:7.2f}"
            f"{f'x{cost.uncertainty:.1f}':>9}  {seconds:.1f}, {cost.core_hours * 3600:.1f}"
        )
    click.echo(
        f"off by x{statistics.median(errors):.1f} at the median and x{max(errors):.1f} at worst; "
        f"{held} of {len(errors)} within the claimed range"
    )


if __name__ == "__main__":
    main()

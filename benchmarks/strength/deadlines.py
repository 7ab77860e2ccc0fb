"""Measures how late timed answers come, from making the solver to holding the answer."""

import random
import sys
import time
from itertools import product

import click
from common import random_placement

from smallboard import Solver
from smallboard.games import GAMES

SIZES = ("4x4", "5x5", "6x6", "7x5", "9x4", "7x7", "8x8", "9x7", "9x9")
SHARES_FILLED = (0, 0.08, 0.14, 0.2, 0.28, 0.35)
MOST_LATENESS = 0.05


def positions(game, size):
    position, rng = game().position(size), random.Random(size)
    stops = {round(share * position.size.area) for share in SHARES_FILLED}
    for ply in range(max(stops) + 1):
        if position.is_over:
            return
        if ply in stops:
            yield position
        position = position.play(random_placement(position, rng))


def lateness(method, position, limit):
    began = time.monotonic()
    answer = method(Solver(tables=[]), position, time_limit=limit)
    return time.monotonic() - began - limit, str(answer.position.size), len(position.moves())


@click.command(help=__doc__)
@click.option("--time", "limits", multiple=True, default=(0.05, 0.2), show_default=True)
def main(limits):
    failed = False
    for game, method, limit in product(GAMES.values(), (Solver.solve, Solver.analyze), limits):
        runs = [lateness(method, each, limit) for size in SIZES for each in positions(game, size)]
        late, size, moves = max(runs)
        too_late = sum(run[0] > MOST_LATENESS for run in runs)
        click.echo(
            f"{method.__name__} {game.name} in {limit} s: {too_late} of {len(runs)} too late; "
            f"at worst {1000 * late:.0f} ms late, on {size} with {moves} moves"
        )
        failed |= too_late > 0
    sys.exit(failed)


if __name__ == "__main__":
    main()

"""Times seeded random positions, beside the installation of another PYTHON.

They are a few moves into the game, and often lopsided. Each is a whole process on one thread,
without tables. Run it with nothing else running.
"""

import random
from statistics import geometric_mean

import click
from common import solve_beside

from smallboard.games import GAMES

# How many moves in, so that a position takes seconds.
MOVES = {
    "solve:wong:6x6": (3, 4, 5),
    "solve:wong:7x7": (6, 7, 8),
    "solve:ganymede:6x6": (5, 6, 7),
    "solve:ganymede:7x7": (9, 10, 11),
    "analyze:ganymede:6x6": (6, 7, 8),
}


@click.command(help=__doc__)
@click.argument("task", type=click.Choice(MOVES))
@click.argument("python")
@click.option("--count", default=6, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(task, python, count, seed):
    verb, game, size = task.split(":")
    lengths, rng, times = MOVES[task], random.Random(seed), []
    for number in range(count):
        position = GAMES[game]().position(size)
        for _ in range(lengths[number % len(lengths)]):
            position = position.play(rng.choice([move for move in position.moves() if move.place]))
        times.append(solve_beside(python, [game, str(position), "--threads", "1"], verb))
    here, other = map(sum, zip(*times, strict=True))
    ratio = geometric_mean(mine / theirs for mine, theirs in times)
    click.echo(
        f"{task}: {here:.1f} s against {other:.1f} s in all. "
        f"The geometric mean of the ratios is {ratio:.2f}."
    )


if __name__ == "__main__":
    main()

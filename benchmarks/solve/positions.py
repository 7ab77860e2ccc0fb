"""Times solves of seeded random 6x6 positions, beside the installation of another PYTHON.

They are a few moves into the game: past the installed tables, and often lopsided. Each solve is a
whole process on one thread. Run it with nothing else running.
"""

import random

import click
from common import solve_beside

from smallboard import Ganymede, Wong

MOVES = {"wong": (Wong(), (3, 4, 5)), "ganymede": (Ganymede(), (5, 6, 7))}


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(MOVES))
@click.argument("python")
@click.option("--count", default=12, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(game, python, count, seed):
    rules, lengths = MOVES[game]
    rng, times = random.Random(seed), []
    for number in range(count):
        position = rules.position("6x6")
        for _ in range(lengths[number % len(lengths)]):
            position = position.play(rng.choice([move for move in position.moves() if move.place]))
        times.append(solve_beside(python, [game, str(position), "--threads", "1"]))
    here, other = zip(*times, strict=True)
    for name, measure in (("in all", sum), ("the slowest", max)):
        click.echo(
            f"{game}, {name}: {measure(here):.1f} s against {measure(other):.1f} s, "
            f"a ratio of {measure(here) / measure(other):.2f}"
        )


if __name__ == "__main__":
    main()

"""Solves seeded 6x6 positions with the installed books, each by a new solver on one thread.

The slowest are then timed as whole processes, beside a solve of the Wong 6x6 start without tables
by the installation of another PYTHON. The aim is a third of that time.
"""

import statistics
import sys
from pathlib import Path

import click
from common import solve

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from smallboard import Solver
from smallboard.games import GAMES
from support.proven_play import seeded_position

TIMED_AGAIN = 3


@click.command(help=__doc__)
@click.argument("python")
@click.option("--game", "games", type=click.Choice(GAMES), multiple=True, default=list(GAMES))
@click.option("--count", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True, help="That of the first position.")
def main(python, games, count, seed):
    for game in games:
        start = GAMES[game]().position("6x6")
        positions = [seeded_position(start, seed + each) for each in range(count)]
        answers = [Solver(threads=1).solve(position) for position in positions]
        answers.sort(key=lambda answer: answer.seconds, reverse=True)
        times = [answer.seconds for answer in answers]
        slowest = max(
            solve(sys.executable, [game, str(answer.position), "--threads", "1"])[1]
            for answer in answers[:TIMED_AGAIN]
        )
        _, yardstick = solve(python, ["wong", "6x6", "--no-tables", "--threads", "1"])
        click.echo(
            f"{game}: the median took {statistics.median(times):.3f} s, and "
            f"{sum(each > yardstick / 3 for each in times)} of {count} over a third of the "
            f"other's {yardstick:.2f} s. The slowest process took {slowest:.2f} s, a ratio of "
            f"{slowest / yardstick:.2f}."
        )


if __name__ == "__main__":
    main()

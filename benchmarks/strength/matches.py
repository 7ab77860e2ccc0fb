"""Plays the solver on a full-size board against a weaker self, or against another installation.

Each seeded opening is played twice, once with each colour. A player has one thread.
"""

import random
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen

import click
from common import FULL_SIZE, estimated_move, opening
from tqdm import tqdm

from smallboard import Side

SHARES_OF_THE_POINTS = {"one-move": 0.85, "quarter-time": 0.6, "other": 0.5}
# Between close players Black wins most games of Ganymede, so there the mean margin is the judge.
MARGINS = {("ganymede", "quarter-time"): 0.5, ("ganymede", "other"): 0.5}


@contextmanager
def timed_player(python, game, seconds):
    command = [python, Path(__file__).with_name("player.py"), game, str(seconds)]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:

        def move(position):
            print(position, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield move


def margin_of_game(game, opponent, other, seconds, number):
    side = Side.WHITE if number % 2 else Side.BLACK
    position = opening(FULL_SIZE[game], random.Random(f"match {number // 2}"))
    with ExitStack() as stack:
        players = {side: stack.enter_context(timed_player(sys.executable, game, seconds))}
        if opponent == "one-move":
            players[side.opponent] = estimated_move
        else:
            python, time = (other, seconds) if other else (sys.executable, seconds / 4)
            players[side.opponent] = stack.enter_context(timed_player(python, game, time))
        while not position.is_over:
            position = position.play(players[position.to_move](position))
    return side.sign * position.final_score


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(FULL_SIZE))
@click.argument("opponent", type=click.Choice(SHARES_OF_THE_POINTS))
@click.option("--python", "other", metavar="PYTHON", help="The installation that plays as `other`.")
@click.option("--games", default=100, show_default=True)
@click.option("--time", "seconds", default=0.1, show_default=True, help="Seconds a move.")
@click.option("--jobs", default=1, show_default=True, help="Games at once.")
def main(game, opponent, other, games, seconds, jobs):
    if bool(other) != (opponent == "other"):
        raise click.UsageError("--python goes with the opponent `other`")
    with ProcessPoolExecutor(jobs) as pool:
        played = pool.map(partial(margin_of_game, game, opponent, other, seconds), range(games))
        margins = list(tqdm(played, total=games, disable=None))
    won, drawn = sum(margin > 0 for margin in margins), margins.count(0)
    click.echo(
        f"{game} against {opponent}: {won} won, {drawn} drawn, {games - won - drawn} lost; "
        f"mean margin {statistics.mean(margins):+.1f}"
    )
    if (game, opponent) in MARGINS:
        sys.exit(statistics.mean(margins) < MARGINS[game, opponent])
    sys.exit(won + drawn / 2 < SHARES_OF_THE_POINTS[opponent] * games)


if __name__ == "__main__":
    main()

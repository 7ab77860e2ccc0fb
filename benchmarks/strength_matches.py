"""Plays the solver on a full-size board against a weaker version of itself.

Each seeded opening is played twice, once with each colour. A player has one thread.
"""

import random
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
from strength_support import FULL_SIZE, estimated_move, opening
from tqdm import tqdm

from smallboard import Side, Solver

SHARES_TO_WIN = {"one-move": 0.85, "quarter-time": 0.6}


def timed_player(seconds):
    solver = Solver(threads=1, memory="256M", tables=[])
    return lambda position: solver.solve(position, time_limit=seconds, line=False).best_move


def margin_of_game(game, opponent, seconds, number):
    side = Side.WHITE if number % 2 else Side.BLACK
    players = {
        side: timed_player(seconds),
        side.opponent: estimated_move if opponent == "one-move" else timed_player(seconds / 4),
    }
    position = opening(FULL_SIZE[game], random.Random(f"match {number // 2}"))
    while not position.is_over:
        position = position.play(players[position.to_move](position))
    return side.sign * position.final_score


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(FULL_SIZE))
@click.argument("opponent", type=click.Choice(SHARES_TO_WIN))
@click.option("--games", default=100, show_default=True)
@click.option("--time", "seconds", default=0.2, show_default=True, help="Seconds a move.")
@click.option("--jobs", default=1, show_default=True, help="Games at once.")
def main(game, opponent, games, seconds, jobs):
    with ProcessPoolExecutor(jobs) as pool:
        played = pool.map(partial(margin_of_game, game, opponent, seconds), range(games))
        margins = list(tqdm(played, total=games, disable=None))
    won, drawn = sum(margin > 0 for margin in margins), margins.count(0)
    click.echo(
        f"{game} against {opponent}: {won} won, {drawn} drawn, {games - won - drawn} lost; "
        f"mean margin {statistics.mean(margins):+.1f}"
    )
    sys.exit(won < SHARES_TO_WIN[opponent] * games)


if __name__ == "__main__":
    main()

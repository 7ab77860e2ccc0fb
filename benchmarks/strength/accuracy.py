"""Counts how often estimates alone keep the outcome of a solved 6x6 middle game.

Only positions in which most moves throw the outcome away count. They come from seeded games of
their own, one from each, and not from those that the networks were fitted on.
"""

import random
import sys
from itertools import count, islice

import click
from common import estimated_move, opening, random_placement
from tqdm import tqdm

from smallboard import Solver
from smallboard.games import GAMES

STONES = {"wong": range(8, 15), "ganymede": range(7, 11)}
SHARE_OF_RANDOM_MOVES = 0.3
SHARE_TO_KEEP = 0.9


def middle_game(game, rng):
    position = opening(GAMES[game]().position("6x6"), rng)
    for _ in range(rng.choice(STONES[game]) - 2):
        if not position.is_over:
            is_random = rng.random() < SHARE_OF_RANDOM_MOVES
            move = random_placement(position, rng) if is_random else estimated_move(position)
            position = position.play(move)
    return position


def problems(game):
    """Positions, each with the moves that keep its outcome."""
    solver = Solver(tables=[], memory="1G")
    for number in count():
        position = middle_game(game, random.Random(f"accuracy {number}"))
        outcome = solver.solve(position, outcome_only=True, line=False).outcome
        if outcome == position.to_move.opponent:
            continue
        values = solver.analyze(position, outcome_only=True).moves
        keeping = {value.move for value in values if value.outcome == outcome}
        if 0 < 2 * len(keeping) < len(values):
            yield position, keeping


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(STONES))
@click.option("--positions", default=200, show_default=True)
@click.option("--time", "seconds", default=0.1, show_default=True)
def main(game, positions, seconds):
    found = list(tqdm(islice(problems(game), positions), total=positions, disable=None))
    at_once = sum(estimated_move(position) in keeping for position, keeping in found)
    searched = sum(estimated_move(position, seconds) in keeping for position, keeping in found)
    by_chance = sum(len(keeping) / len(position.moves()) for position, keeping in found)
    click.echo(
        f"{game}: {searched} of {positions} kept in {seconds} s on one thread; "
        f"{at_once} one move ahead; {by_chance:.0f} by chance"
    )
    sys.exit(searched < SHARE_TO_KEEP * positions)


if __name__ == "__main__":
    main()

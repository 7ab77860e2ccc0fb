"""Plays each slack against the next, to show that less slack wins more.

Every move is searched to the end, so the same arguments give the same games on any machine. Each
seed is played twice, once with each colour.
"""

import statistics
import sys
from itertools import pairwise, product

import click

from smallboard import Ganymede, Opponent, Side, Solver, Wong

STARTS = {"wong": Wong().position("5x5"), "ganymede": Ganymede().position("5x5")}
SLACKS = (0, 2, 4, 8)


def margin_of_game(start, solver, slacks, seed, side):
    """The final lead of the first of `slacks`, which plays `side`."""
    first, second = (Opponent(slack=s, seed=seed, solver=solver, time_limit=None) for s in slacks)
    position = start
    while not position.is_over:
        position = position.play((first if position.to_move is side else second).choose(position))
    return side.sign * position.final_score


@click.command(help=__doc__)
@click.argument("game", type=click.Choice(STARTS))
@click.option("--seeds", default=25, show_default=True)
def main(game, seeds):
    solver, failed = Solver(threads=1, memory="256M"), False
    for slacks in pairwise(SLACKS):
        games = product(range(seeds), Side)
        margins = [margin_of_game(STARTS[game], solver, slacks, *each) for each in games]
        won, lost = sum(margin > 0 for margin in margins), sum(margin < 0 for margin in margins)
        click.echo(
            f"{game}, slack {slacks[0]} against {slacks[1]}: {won} won, {margins.count(0)} drawn, "
            f"{lost} lost; mean margin {statistics.mean(margins):+.1f}"
        )
        failed |= won <= lost
    sys.exit(failed)


if __name__ == "__main__":
    main()

"""Plays from the installed tables, and fails unless every move is proven to keep the published
bound. Each move gets a new solver on one thread, and only the bare position.
"""

import sys
from functools import cache, partial
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from smallboard import Side
from smallboard.games import GAMES
from support.proven_play import answers_in_game, ask_a_new_solver, published_margin

BOARDS = {"wong:7x7": 200, "wong:6x6": 50} | {f"ganymede:{s}": 50 for s in ("6x6", "7x6", "7x7")}


@click.command(help=__doc__)
@click.argument("boards", type=click.Choice(BOARDS), nargs=-1)
@click.option("--time", "seconds", default=1.0, show_default=True, help="For each move.")
@click.option("--side", "sides", type=click.Choice([side.value for side in Side]), multiple=True)
@click.option("--games", type=int, help="For each side. [default: 50 in all; 200 on Wong 7x7]")
@click.option("--seed", default=0, show_default=True, help="That of the first game.")
def main(boards, seconds, sides, games, seed):
    # A position that recurs would get the same search again.
    ask, failed = cache(partial(ask_a_new_solver, time_limit=seconds)), False
    for board in boards or BOARDS:
        game, size = board.split(":")
        start = GAMES[game]().position(size)
        for side in map(Side, sides or Side):
            seeds = range(games or BOARDS[board] // 2)
            margin = published_margin(start, side)
            played = [answers_in_game(start, side, seed + each, ask) for each in seeds]
            answers = [answer for each in played for answer in each]
            short = [answer for answer in answers if side.sign * answer.secured < margin]
            different = len({each[-1].position for each in played})
            click.echo(
                f"{board} as {side}: {len(answers) - len(short):,} of {len(answers):,} moves were "
                f"proven to keep the bound, in {len(played)} games ({different} different). "
                f"The slowest took {max(answer.seconds for answer in answers):.2f} s."
            )
            for answer in short:
                click.echo(f"  not proven: {answer.position}")
            failed |= bool(short)
    sys.exit(failed)


if __name__ == "__main__":
    main()

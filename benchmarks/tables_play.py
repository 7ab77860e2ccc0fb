"""Times the answers at the start, and every move of 6x6 games against seeded opponents."""

import json
import random
import subprocess
import sys
import time
from itertools import product

import click

from smallboard import Side, Solver, Source
from smallboard.games import GAMES

TIME_LIMIT = 10


def time_first_answers():
    for command, game, size in product(("solve", "analyze"), GAMES, ("3x3", "5x5", "6x6")):
        began = time.monotonic()
        output = subprocess.check_output(
            [sys.executable, "-m", "smallboard", command, game, size, "--json"]
        )
        seconds, answer = time.monotonic() - began, json.loads(output)
        print(f"{command} {game} {size}: {seconds:.2f} s, from a {answer['source']}")


def random_move(position, rng):
    return rng.choice(position.moves())


def greedy_move(position, rng):
    """One of the moves after which the mover leads by most."""
    leads = {
        move: position.to_move.sign * position.game._score(position.play(move))
        for move in position.moves()
    }
    most = max(leads.values())
    return rng.choice([move for move, lead in leads.items() if lead == most])


def answers_in_game(position, side, seed):
    """Each game has a new solver, so that none gains from the work of another."""
    solver, rng = Solver(threads=2), random.Random(seed)
    opponent = greedy_move if seed % 2 else random_move
    while not position.is_over:
        if position.to_move is side:
            answer = solver.solve(position, time_limit=TIME_LIMIT)
            yield answer
            position = position.play(answer.best_move)
        else:
            position = position.play(opponent(position, rng))


@click.command(help=__doc__)
@click.option("--game", "games", type=click.Choice(GAMES), multiple=True, default=list(GAMES))
@click.option("--opponents", default=20, show_default=True, help="For each game and colour.")
def main(games, opponents):
    time_first_answers()
    failed = False
    for game, side in product(map(GAMES.get, games), Side):
        start = game().position("6x6")
        answers = [each for seed in range(opponents) for each in answers_in_game(start, side, seed)]
        proven = sum(answer.score is not None and not answer.timed_out for answer in answers)
        tabled = sum(answer.source is Source.TABLE for answer in answers)
        slowest = max(answers, key=lambda answer: answer.seconds)
        print(
            f"{game.name} as {side}: {proven} of {len(answers)} moves proven best, {tabled} from "
            f"tables; the slowest took {slowest.seconds:.1f} s, in {slowest.position}",
            flush=True,
        )
        failed |= proven < len(answers)
    sys.exit(failed)


if __name__ == "__main__":
    main()

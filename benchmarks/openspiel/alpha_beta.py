"""Solves each 3x3 start with OpenSpiel's alpha-beta and with our search: scores and times."""

import sys
import time

import click
import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import smallboard.openspiel  # noqa: F401 (registers the games)
from smallboard import Solver
from smallboard.games.ganymede import SLIDE_RULES

RULES = [
    *(("wong", {"drops": drops}) for drops in (1, 2, 3, 4)),
    *(("ganymede", {"slide": slide}) for slide in SLIDE_RULES),
]


def their_score(game):
    """OpenSpiel's Python search, as the games are in Python. It has no transposition table."""
    score, _ = alpha_beta_search(game, maximum_depth=game.max_game_length())
    return round(score)


def our_score(game):
    """One thread, no tables, and a new solver, whose set-up is timed too."""
    return Solver(threads=1, tables=[]).solve(game.new_initial_state().position, line=False).score


def best_time(solve, game, repeats):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        score = solve(game)
        times.append(time.perf_counter() - began)
    return score, min(times)


@click.command(help=__doc__)
@click.option("--repeats", type=click.IntRange(1), default=3, help="Keep the best of this many.")
def main(repeats):
    print(f"{'3x3':25}{'OpenSpiel':>18}{'smallboard':>18}")
    agreed = True
    for name, options in RULES:
        parameters = {"size": "3x3", "utility": "score", **options}
        game = pyspiel.load_game(f"smallboard_{name}", parameters)
        results = [best_time(solve, game, repeats) for solve in (their_score, our_score)]
        (theirs, _), (ours, _) = results
        rules = name + "".join(f", {option} {value}" for option, value in options.items())
        columns = "".join(f"{score:+5} in {seconds * 1000:6.1f} ms" for score, seconds in results)
        print(f"{rules:25}{columns}  {'agree' if theirs == ours else 'DIFFER'}", flush=True)
        agreed &= theirs == ours
    sys.exit(not agreed)


if __name__ == "__main__":
    main()

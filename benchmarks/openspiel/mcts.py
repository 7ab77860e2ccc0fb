"""Plays Wong's Game against OpenSpiel's MCTS, colours alternating. Fails under 90% of wins."""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import click
import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

from smallboard import Solver
from smallboard.openspiel import SolverBot

LEAST_WINS = 0.9
UCT_C = 2


class TimeUpError(Exception):
    pass


class ClockedMCTSBot(mcts.MCTSBot):
    """OpenSpiel's MCTS, with random playouts, stopped by the clock and not by a count."""

    def __init__(self, game, seconds, seed):
        rng = np.random.RandomState(seed)
        evaluator = mcts.RandomRolloutEvaluator(random_state=rng)
        super().__init__(game, UCT_C, sys.maxsize, evaluator, random_state=rng)
        self.seconds = seconds
        self.simulations = []
        """For each move that used all its time. MCTS stops early once it has solved a position."""

    def mcts_search(self, state):
        self.deadline = time.monotonic() + self.seconds
        try:
            return super().mcts_search(state)
        except TimeUpError as error:
            (root,) = error.args
            self.simulations.append(root.explore_count)
            return root

    def _apply_tree_policy(self, root, state):
        """Each simulation starts here."""
        if root.children and time.monotonic() >= self.deadline:
            raise TimeUpError(root)
        return super()._apply_tree_policy(root, state)


def play(seed, size, seconds, mcts_seconds):
    """Our margin in one game, and MCTS's simulations a move. We are Black if `seed` is even."""
    game = pyspiel.load_game("smallboard_wong", {"size": size})
    ours = SolverBot(Solver(threads=1, memory="512M", tables=[]), time_limit=seconds)
    theirs = ClockedMCTSBot(game, mcts_seconds, seed)
    state = game.new_initial_state()
    while not state.is_terminal():
        bot = ours if state.current_player() == seed % 2 else theirs
        actions = state.legal_actions()
        state.apply_action(bot.step(state) if len(actions) > 1 else actions[0])
    return state.position.final_score * (-1 if seed % 2 else 1), theirs.simulations


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--games", type=click.IntRange(1), default=20)
@click.option("--size", default="9x9")
@click.option("--time", "seconds", default=0.2, help="Our seconds a move, on one thread.")
@click.option("--mcts-time", "mcts_seconds", default=1.0, help="MCTS's seconds a move.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="Games at once; one a core.")
def main(games, jobs, **match):
    margins, simulations = [], []
    with ProcessPoolExecutor(jobs) as pool:
        for seed, (margin, counts) in enumerate(pool.map(partial(play, **match), range(games))):
            print(f"seed {seed}, as {'White' if seed % 2 else 'Black'}: {margin:+}", flush=True)
            margins.append(margin)
            simulations += counts
    wins, draws = sum(margin > 0 for margin in margins), margins.count(0)
    print(
        f"Won {wins}, drew {draws} and lost {games - wins - draws} of {games}; "
        f"mean margin {statistics.mean(margins):+.1f}."
    )
    if simulations:
        print(
            f"MCTS ran a median of {statistics.median(simulations):,.0f} simulations a move, and "
            f"at least {min(simulations):,}, where it used all its time."
        )
    sys.exit(wins < LEAST_WINS * games)


if __name__ == "__main__":
    main()

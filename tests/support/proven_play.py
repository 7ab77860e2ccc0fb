"""Games in which every move of the solver's must be proven to keep the published bound."""

import random

from smallboard import Solver
from smallboard.games.move import PASS
from support import search_for

# How far down its list of moves an opponent goes, on average. The last plays at random.
LOOSENESS = (0.7, 1.5, 1.5, 3, 1000)
LOOKAHEAD = 3000  # units of work


class Rival:
    """A strong opponent whose games vary: it draws among the moves that the networks rate best."""

    def __init__(self, start, seed):
        self._search, self._rng = search_for(start, 1024), random.Random(seed)
        self._looseness = LOOSENESS[seed % len(LOOSENESS)]

    def move(self, position):
        game, rng = self._search.game, self._rng
        node = game.node(position)
        codes = [code for code, _, _ in self._search.children(node, LOOKAHEAD)]
        return game.moves(node, codes[int(rng.expovariate(1 / self._looseness)) % len(codes)])[0]


def published_margin(start, side):
    return side.sign * Solver(memory="1M").solve(start, time_limit=0, line=False).score


def ask_a_new_solver(position, **limits):
    return Solver(threads=1).solve(position, line=False, **limits)


def answers_in_game(start, side, seed, ask):
    """Those of `ask` for `side`, to the end of the game, which must keep the last one's word."""
    position, rival, answers = start, Rival(start, seed), []
    while not position.is_over:
        if position.to_move is side:
            answers.append(ask(position))
            position = position.play(answers[-1].best_move)
        else:
            position = position.play(rival.move(position))
    assert side.sign * position.final_score >= side.sign * answers[-1].secured
    return answers


def seeded_position(start, seed):
    """From 2 to 10 moves in, by random or near-best play. In every third game, each move may be a
    pass where the rules allow one.
    """
    rng, position = random.Random(seed), start
    rival = Rival(start, seed * len(LOOSENESS) + (1 if seed % 2 else -1))
    for _ in range(rng.randint(2, 10)):
        may_pass = seed % 3 == 0 and not position.passes and PASS in position.moves()
        move = PASS if may_pass and rng.random() < 0.2 else rival.move(position)
        if not position.play(move).is_over:
            position = position.play(move)
    return position

"""Plays the lines that samples are taken from: paths down a proof, and games."""

import math
import random
from typing import NamedTuple

from smallboard.engine.search.alphabeta import Search
from smallboard.proof.graph import Node

START: Node = (0, 0, 0)
RANDOM_OPENINGS = (0, 0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7)
"""Random first moves make the lopsided positions that people ask about."""
RANKED_REPLIES = 24
NEW_TARGET = 0.1
"""How often a prover raises the target to what it can now get, as a search for the score would."""
GO_ON = 0.15
"""How often a line goes on, with a new target, once the old one needs no more search."""
WINS_AT_ONCE = 1000
"""A move that is ranked above this needs no network."""


class Turn(NamedTuple):
    node: Node
    target: int
    """What the mover is asked to reach."""
    is_prover: bool
    played: Node


def line_of_a_proof(search: Search, rng: random.Random) -> list[Turn]:
    """The prover plays its easiest move, and the other side any: the stronger, the likelier.

    That is how the work of a proof is spread. The line ends at a pass, if not before.
    """
    node, turns = random_opening(search, rng.choice(RANDOM_OPENINGS), rng), list[Turn]()
    is_prover, target = rng.random() < 0.5, _fair_target(search, node, rng)
    while True:
        lower, upper = search.known(node, target)
        is_settled = not lower < target <= upper or wins_at_once(search, node, target)
        if is_settled and rng.random() > GO_ON:
            return turns
        if is_settled or (is_prover and rng.random() < NEW_TARGET):
            target = _fair_target(search, node, rng) + (0 if is_prover else 1)
        if is_prover:
            played = _noisy_best(search.leaders(node, 8, target), 0.3, rng)
        else:
            played = _any_reply(search, node, rng)
        if played is None or not adds_a_stone(node, played):
            return turns
        turns.append(Turn(node, target, is_prover, played))
        node, target, is_prover = played, 1 - target, not is_prover


def game(search: Search, rng: random.Random) -> list[Turn]:
    """Both sides play nearly as well as they can, up to the first pass."""
    node, turns = random_opening(search, rng.choice(RANDOM_OPENINGS), rng), list[Turn]()
    noise = rng.choice((0.1, 0.2, 0.4, 0.8))
    while True:
        moves = search.leaders(node, 12)
        played = _noisy_best(moves, noise, rng)
        if played is None or not adds_a_stone(node, played):
            return turns
        turns.append(Turn(node, round(moves[0][2]) + rng.choice((-2, -1, 0, 0, 1)), True, played))
        node = played


def random_opening(search: Search, moves: int, rng: random.Random) -> Node:
    node = START
    for _ in range(moves):
        node = _random_move(search, node, rng) or node
    return node


def wins_at_once(search: Search, node: Node, target: int) -> bool:
    return any(rank > WINS_AT_ONCE for _, _, rank in search.leaders(node, 1, target))


def adds_a_stone(node: Node, child: Node) -> bool:
    return (child[0] | child[1]).bit_count() > (node[0] | node[1]).bit_count()


def _fair_target(search: Search, node: Node, rng: random.Random) -> int:
    return round(search.guess(node, 2)) + rng.choice((-2, -1, -1, 0, 0, 0, 0, 1))


def _noisy_best(
    moves: list[tuple[int, Node, float]], noise: float, rng: random.Random
) -> Node | None:
    return max(moves, key=lambda move: move[2] + rng.gauss(0, noise))[1] if moves else None


def _any_reply(search: Search, node: Node, rng: random.Random) -> Node | None:
    place = int(math.exp(rng.uniform(0, math.log(1.5 * RANKED_REPLIES)))) - 1
    if place >= RANKED_REPLIES:
        return _random_move(search, node, rng)
    moves = [move for move in search.leaders(node, RANKED_REPLIES) if adds_a_stone(node, move[1])]
    return moves[place % len(moves)][1] if moves else None


def _random_move(search: Search, node: Node, rng: random.Random) -> Node | None:
    child = search.child(node, rng.getrandbits(30))
    return child if child is not None and adds_a_stone(node, child) else None

"""What the networks are fitted to: groups of sibling moves, each move with a label."""

import random
from typing import NamedTuple

from smallboard.engine.game import Game
from smallboard.engine.search import Search
from smallboard.proof.branch import Branch, branches_of
from smallboard.proof.graph import Node
from smallboard.sampling.games import SeededGames

GROUP_SIZE = 6
SLACK = 0.5


class Group(NamedTuple):
    network: str
    inputs: list[list[int]]
    """For each move, its features and then the target."""
    labels: list[float]
    weight: float


def placements(search: Search, node: Node, target: int | None = None) -> list[Branch]:
    """The moves other than a pass, best first: by margin, or by the ease of reaching `target`."""
    branches = branches_of(search, node, effort=0, target=target)
    return [branch for branch in branches if _stones(branch.node) > _stones(node)]


def rivals(branches: list[Branch], rng: random.Random) -> list[Branch]:
    """The moves that the ordering must tell apart: the best few, and some from further down."""
    near, far = branches[3:10], branches[10:40]
    return [
        *branches[:3],
        *rng.sample(near, min(2, len(near))),
        *rng.sample(far, min(1, len(far))),
    ]


def line_of_a_proof(game: Game, first: int, wildness: float, rng: random.Random) -> list[Node]:
    """A game up to its first pass, in which one side plays well and the other tries it all.

    The first side takes over after `first` random moves. `wildness` is the share of the other's
    moves that are random.
    """

    def is_random(ply: int) -> bool:
        return ply < first or (ply % 2 != first % 2 and rng.random() < wildness)

    nodes = SeededGames(game, rng.getrandbits(64), SLACK).nodes_of(0, is_random)
    return [node for ply, node in enumerate(nodes) if _stones(node) == ply]


def _stones(node: Node) -> int:
    return (node[0] | node[1]).bit_count()

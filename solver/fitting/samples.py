"""What the networks are fitted to: groups of sibling moves, each move with a label."""

import random
from typing import NamedTuple

from smallboard.engine.search import Search
from smallboard.proof.branch import Branch, branches_of
from smallboard.proof.graph import Node

GROUP_SIZE = 6


class Group(NamedTuple):
    network: str
    inputs: list[list[int]]
    """For each move, its features and then the target."""
    labels: list[float]
    weight: float


def placements(search: Search, node: Node, target: int | None = None) -> list[Branch]:
    """The moves other than a pass, best first: by margin, or by the ease of reaching `target`."""
    stones = (node[0] | node[1]).bit_count()
    return [
        branch
        for branch in branches_of(search, node, effort=0, target=target)
        if (branch.node[0] | branch.node[1]).bit_count() > stones
    ]


def rivals(branches: list[Branch], rng: random.Random) -> list[Branch]:
    """The moves that the ordering must tell apart: the best few, and some from further down."""
    near, far = branches[3:10], branches[10:40]
    return [
        *branches[:3],
        *rng.sample(near, min(2, len(near))),
        *rng.sample(far, min(1, len(far))),
    ]


def good_move(branches: list[Branch], rng: random.Random) -> Branch:
    return branches[min(int(rng.expovariate(1.4)), len(branches) - 1)]

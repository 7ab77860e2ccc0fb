"""Labels moves with how little work it takes to prove that they reach a target."""

import math
import random
from collections.abc import Iterator

from samples import Group, line_of_a_proof, placements, rivals

from smallboard.engine.game import Game
from smallboard.engine.search import Search
from smallboard.engine.transposition import TranspositionTable
from smallboard.proof.graph import Node

BUDGETS = (3_000, 3_000, 3_000, 10_000)
WILDNESS = 0.8


def sample_proof(game: Game, rng: random.Random) -> Iterator[Group]:
    """Groups from one small proof, reached as a large proof would reach it."""
    first, budget = rng.choice((0, 1, 1, 2)), rng.choice(BUDGETS)
    turns = line_of_a_proof(game, first, WILDNESS, rng)[first::2]
    target = round(_fresh(game).guess(turns[0], 3)) + rng.choice((-1, 0, 0, 0, 1))
    for node in turns[2:]:  # the first moves of a board worth fitting on are never this cheap
        proof = _fresh(game)
        if (bound := proof.test(node, target, budget)) is not None:
            break
    else:
        return
    if bound >= target:
        for choice in _choices(game, node, target, proof.work, rng):
            if group := _label(game, choice, target, budget, rng):
                yield group


def _fresh(game: Game) -> Search:
    """A search that knows nothing, so that no move's cost depends on those measured before it."""
    return Search(game, TranspositionTable(1 << 17))


def _choices(game: Game, root: Node, target: int, work: int, rng: random.Random) -> list[Node]:
    """Nodes of the proof at which the prover moves, each as likely as its share of the work."""
    nodes = [root]
    for _ in range(min(1 + work // 300, 4)):
        search = _fresh(game)
        search.test(root, target, rng.randrange(work))
        nodes += search.path()[::2]
    return list(dict.fromkeys(nodes))


def _label(game: Game, node: Node, target: int, budget: int, rng: random.Random) -> Group | None:
    moves = rivals(placements(_fresh(game), node, target), rng)
    trials: list[tuple[bool, int]] = []
    cheapest = 0
    for move in moves:
        search = _fresh(game)
        limit = min(3 * budget, 8 * cheapest + 30) if cheapest else budget
        reply_bound = search.test(move.node, 1 - target, limit)
        succeeds = reply_bound is not None and -reply_bound >= target
        trials.append((succeeds, search.work))
        if succeeds:
            cheapest = min(cheapest or search.work, search.work)
        # The search finds a move that wins at once for itself, and a hopeless node needs no order.
        if cheapest == 1 or (not cheapest and (len(trials) == 3 or reply_bound is None)):
            return None
    if len(moves) < 2 or not cheapest:
        return None
    # A move that fails is paid for, and then so are others, until one succeeds.
    costs = [
        work if succeeds else min(2 * work + 8 * cheapest, 16 * cheapest + 60)
        for succeeds, work in trials
    ]
    seen = [game.features(node, move.codes[0]) for move in moves]
    inputs = [[*features, target - lead] for _, features, lead in seen]
    return Group(seen[0][0], inputs, [-math.log2(cost + 2) for cost in costs], 1.0)

"""Labels moves with their margins: exact where that is cheap, and otherwise looked ahead."""

import random
from collections.abc import Iterator

from samples import Group, good_move, placements, rivals

from smallboard.engine.search import Search
from smallboard.proof.branch import Branch
from smallboard.proof.graph import Node

BUDGETS = (1_000, 1_000, 1_000, 4_000, 16_000)
LOOKAHEAD_DEPTH = 3
HINDSIGHT = 0.7
"""How much of the error in the guess for the move played is charged to the moves beside it."""

Turn = tuple[Node, list[Branch], Branch]


def sample_game(search: Search, start: Node, rng: random.Random) -> Iterator[tuple[Group, bool]]:
    """Groups from one game, last move first, each with whether its labels are exact."""
    budget, solvable, later = rng.choice(BUDGETS), True, 0.0
    for node, branches, played in reversed(_play(search, start, rng)):
        moves = rivals(branches, rng)
        before = search.work
        exact = _solve_all(search, moves, budget) if solvable else None
        if exact is None:
            solvable = False
            error = -later + search.guess(played.node, LOOKAHEAD_DEPTH)
            margins = [HINDSIGHT * error - search.guess(m.node, LOOKAHEAD_DEPTH) for m in moves]
        else:
            margins = exact
        later = max(margins)
        work = (search.work - before) / len(moves) if solvable else budget
        if len(moves) > 1 and work >= 8:  # the search spends no time on the rest
            seen = [search.game.features(node, move.codes[0]) for move in moves]
            inputs = [[*features, 0] for _, features, _ in seen]
            labels = [margin - lead for margin, (_, _, lead) in zip(margins, seen, strict=True)]
            yield Group(seen[0][0], inputs, labels, min(work, 500) ** 0.3), solvable


def _play(search: Search, node: Node, rng: random.Random) -> list[Turn]:
    """A game like the lines of a proof, in which one side plays well and the other tries it all."""
    careful_side, wildness = rng.randrange(2), rng.choice((0.1, 0.3, 0.6, 1.0))
    turns: list[Turn] = []
    while branches := placements(search, node):
        wild = len(turns) < 2 or (len(turns) % 2 != careful_side and rng.random() < wildness)
        played = rng.choice(branches) if wild else good_move(branches, rng)
        turns.append((node, branches, played))
        node = played.node
    return turns


def _solve_all(search: Search, moves: list[Branch], budget: int) -> list[float] | None:
    for move in moves:
        limit = search.work + budget
        while move.lower < move.upper:
            target = min(max(round(move.estimate), move.lower + 1), move.upper)
            reply_bound = search.test(move.node, 1 - target, max(limit - search.work, 1))
            if reply_bound is None:
                return None
            move.narrow_by_test(target, -reply_bound)
    return [move.lower for move in moves]

"""Labels moves with their margins: exact where that is cheap, and otherwise looked ahead."""

import random
from collections.abc import Iterator
from itertools import pairwise

from samples import Group, line_of_a_proof, placements, rivals

from smallboard.bulk.quick import EXACT
from smallboard.bulk.quick_search import QuickSearch
from smallboard.engine.search import Search
from smallboard.proof.branch import Branch

BUDGETS = (1_000, 1_000, 1_000, 4_000, 16_000)
LOOKAHEAD_DEPTH = 3
HINDSIGHT = 0.7
"""How much of the error in the guess for the move played is charged to the moves beside it."""


def sample_game(search: Search, rng: random.Random) -> Iterator[tuple[Group, bool]]:
    """Groups from one game, last move first, each with whether its labels are exact."""
    budget, solvable, later = rng.choice(BUDGETS), True, 0.0
    nodes = line_of_a_proof(search.game, rng.choice((2, 3)), rng.choice((0.1, 0.3, 0.6, 1.0)), rng)
    for node, played in reversed(list(pairwise(nodes))):
        moves = rivals(placements(search, node), rng)
        before = search.work
        exact = _solve_all(search, moves, budget) if solvable else None
        if exact is None:
            solvable = False
            error = -later + search.guess(played, LOOKAHEAD_DEPTH)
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


def _solve_all(search: Search, moves: list[Branch], budget: int) -> list[float] | None:
    quick, margins = QuickSearch(search), list[float]()
    for move in moves:
        if (reply := quick.solve(move.node, *EXACT, 0, budget)) is None:
            return None
        margins.append(-reply[0])
    return margins

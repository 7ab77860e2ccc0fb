"""The last stage: compares new networks with those in use, on boards that were never sampled.

It counts work and points, not seconds, so its verdict is the same on every machine.
"""

import random
from itertools import islice
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import NamedTuple

from lines import adds_a_stone, line_of_a_proof, random_opening
from plans import Plan
from smallboard import Position, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import ContradictionError
from smallboard.proof.graph import Node

EFFORT_PER_MOVE = 300
FEWEST_TRIALS = 10
"""A verdict needs this many finished trials, and half of those that were asked for."""
ATTEMPTS_PER_TRIAL = 3
LEAST_WORK = 200
"""A cheaper test tells nothing of the networks."""
HEADROOM = 8
"""A trial is chosen once it takes this fraction of the budget, so most finish for both sides."""


class Verdict(NamedTuple):
    measure: str
    trials: int
    """Those that finished."""
    figure: float | None
    """None if too few did."""
    passes: bool


def judge(plan: Plan, new: Path, old: Path, trials: int, budget: int) -> Verdict:
    """Networks for proofs must take less work, and networks for play must win a match."""
    boards, fewest = plan.held_out, max(FEWEST_TRIALS, trials // 2)
    starts = [(boards[seed % len(boards)], seed) for seed in range(ATTEMPTS_PER_TRIAL * trials)]
    if plan.is_for_proofs:
        # Each set leads the way down half of the lines, so neither chooses its own ground.
        attempts = (
            _work_ratio(start, seed, (new, old)[seed // len(boards) % 2], new, old, budget)
            for start, seed in starts
        )
        ratios = list(islice(filter(None, attempts), trials))
        ratio = geometric_mean(ratios) if len(ratios) >= fewest else None
        measure = "work of the new networks over that of the old"
        return Verdict(measure, len(ratios), ratio, ratio is not None and ratio < 1)
    shares = [_points(*start, new, old) for start in starts[:trials]]
    share = fmean(shares) if trials >= fewest else None
    measure = "share of the points against the old networks"
    return Verdict(measure, trials, share, share is not None and share > 0.5)


def _search(start: Position, weights: Path) -> Search:
    return Search(engine.game_for(start, weights), TranspositionTable(1 << 26))


def _work_ratio(
    start: Position, seed: int, guide: Path, new: Path, old: Path, budget: int
) -> float | None:
    """On the highest test of a proof's line that the budget affords, however large the board.

    It climbs from the end of the line. A side that outruns the budget counts as taking that much,
    but a test that neither finishes is no trial. None if the line has no other.
    """
    ratio = None
    for turn in reversed(line_of_a_proof(_search(start, guide), random.Random(seed))):
        searches = [_search(start, weights) for weights in (new, old)]
        bounds = [search.test(turn.node, turn.target, budget) for search in searches]
        results = {bound >= turn.target for bound in bounds if bound is not None}
        if len(results) > 1:
            raise ContradictionError(
                f"a test of {turn.node} on {start.size} depends on the networks"
            )
        if not results:
            break
        new_work, old_work = works = [min(search.work, budget) for search in searches]
        if max(works) >= LEAST_WORK:
            ratio = new_work / old_work
        if max(works) * HEADROOM >= budget:
            break
    return ratio


def _points(start: Position, seed: int, new: Path, old: Path) -> float:
    """The new networks' share of two games from one opening, one as each side."""
    players = [_search(start, weights) for weights in (new, old)]
    node = random_opening(players[1], 2, random.Random(seed))
    margins = _play(node, *players), -_play(node, *reversed(players))
    return fmean((margin > 0) + (margin == 0) / 2 for margin in margins)


def _play(node: Node, mover: Search, other: Search) -> float:
    """The first player's margin. After a pass, what is left of the game is guessed by both."""
    children = mover.children(node, EFFORT_PER_MOVE)
    if not children or not adds_a_stone(node, children[0][1]):
        return round((mover.guess(node, 3) + other.guess(node, 3)) / 2)
    return -_play(children[0][1], other, mover)

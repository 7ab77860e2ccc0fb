"""The last stage: compares new networks with those in use, on boards that were never sampled.

It counts work and points, not seconds, so its verdict is the same on every machine.
"""

import random
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import NamedTuple

from lines import adds_a_stone, random_opening
from plans import Plan
from smallboard import Position, engine
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.errors import ContradictionError
from smallboard.proof.graph import Node
from smallboard.solving.quick.search import QuickSearch
from smallboard.solving.request import WHOLE_WINDOW

EFFORT_PER_MOVE = 300


class Verdict(NamedTuple):
    measure: str
    figure: float
    passes: bool


def judge(plan: Plan, new: Path, old: Path, trials: int, budget: int) -> Verdict:
    """Networks for proofs must solve with less work, and networks for play must win a match."""
    starts = [(plan.held_out[trial % len(plan.held_out)], trial) for trial in range(trials)]
    if plan.is_for_proofs:
        ratio = geometric_mean(_work_ratio(*start, new, old, budget) for start in starts)
        return Verdict("work of the new networks over that of the old", ratio, ratio < 1)
    share = fmean(_points(*start, new, old) for start in starts)
    return Verdict("share of the points against the old networks", share, share > 0.5)


def _search(start: Position, weights: Path) -> Search:
    return Search(engine.game_for(start, weights), TranspositionTable(1 << 26))


def _work_ratio(start: Position, seed: int, new: Path, old: Path, budget: int) -> float:
    """A position that takes more than `budget` counts as taking that much."""
    node = random_opening(_search(start, old), start.size.area // 7, random.Random(seed))
    searches = [_search(start, weights) for weights in (new, old)]
    results = [QuickSearch(search).solve(node, *WHOLE_WINDOW, 0, budget) for search in searches]
    if len({result[0] for result in results if result is not None}) > 1:
        raise ContradictionError(f"the score of {node} on {start.size} depends on the networks")
    new_work, old_work = (min(search.work, budget) for search in searches)
    return new_work / old_work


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

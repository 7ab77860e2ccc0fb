"""Labels the moves along a line, from its end backwards.

Near the end a label is measured by the exact search. Where that is too costly, it comes from
looking ahead with the networks of the round before, so each round carries the truth further up.
"""

import math
import random
from collections.abc import Iterator

import numpy as np

from lines import Turn, adds_a_stone, wins_at_once
from samples import GROUP, SAMPLE, stones_of
from smallboard.engine.search.alphabeta import Search
from smallboard.engine.search.transposition import TranspositionTable
from smallboard.proof.graph import Node
from smallboard.solving.quick.search import QuickSearch
from smallboard.solving.request import WHOLE_WINDOW

MARGIN_BUDGET = 400
PROOF_BUDGETS = (1_000, 2_000, 3_000, 8_000)
LOOKAHEAD = 2
ODDS_PER_POINT = 2.5
"""A guessed margin that clears the target by a point gives odds of this many bits."""
LEAST_WORK = 6
"""The search spends little time on cheaper nodes, so few of them are kept."""


class Labeller:
    """Labels one line. `share` is how many of the prover's turns get labels for proofs too."""

    def __init__(
        self, search: Search, board: int, share: float, hindsight: float, rng: random.Random
    ) -> None:
        self.search, self.board, self.share, self.rng = search, board, share, rng
        self.hindsight = hindsight
        self.budget = rng.choice(PROOF_BUDGETS)
        self.margins_are_exact = True
        self.dear_turns = 0

    def label(self, turns: list[Turn]) -> Iterator[tuple[str, np.void]]:
        """Each sample, with the name of the network that it is for."""
        later: float | None = None
        for turn in reversed(turns):
            moves = self._rivals(turn)
            before = self.search.work
            margins = self._margins(turn, list(moves.values()), later)
            later = max(margins)
            is_trivial = self.search.work - before < LEAST_WORK * len(moves)
            if len(moves) > 1 and not (is_trivial and self.rng.random() < 0.8):
                yield self._sample(turn, moves, margins)

    def _rivals(self, turn: Turn) -> dict[int, Node]:
        """The moves that the ordering must tell apart: the best few, and some from further down."""
        by_ease = self.search.leaders(turn.node, 24, turn.target if self.share > 0.5 else None)
        by_margin = self.search.leaders(turn.node, 6)
        near, far = by_ease[3:8], by_ease[8:]
        moves = [
            *by_ease[:3],
            *by_margin[:1],
            *self.rng.sample(far, min(1, len(far))),
            *self.rng.sample(near, len(near)),
        ]
        placements = {code: child for code, child, _ in moves if adds_a_stone(turn.node, child)}
        return dict(list(placements.items())[:GROUP])

    def _margins(self, turn: Turn, children: list[Node], later: float | None) -> list[float]:
        if self.margins_are_exact:
            quick, exact = QuickSearch(self.search), list[float]()
            for child in children:
                if (reply := quick.solve(child, *WHOLE_WINDOW, 0, MARGIN_BUDGET)) is None:
                    break
                exact.append(-reply[0])
            else:
                return exact
            self.margins_are_exact = False
        error = 0 if later is None else self.search.guess(turn.played, LOOKAHEAD) - later
        return [self.hindsight * error - self.search.guess(child, LOOKAHEAD) for child in children]

    def _sample(
        self, turn: Turn, moves: dict[int, Node], margins: list[float]
    ) -> tuple[str, np.void]:
        network, counts, lead = self.search.game.features(turn.node, list(moves))
        proofs = [(math.nan, 0.0)] * len(moves)
        if self._wants_proofs(turn):
            proofs = self._proofs(list(moves.values()), margins, turn.target)
        filled = [min(place, len(moves) - 1) for place in range(GROUP)]
        rows = list(zip(moves, counts, margins, *zip(*proofs, strict=True), strict=True))
        codes, features, scores, costs, chances = zip(*(rows[i] for i in filled), strict=True)
        fields = (self.board, stones_of(turn.node), len(moves), codes, features, lead, turn.target)
        return network, np.array([(*fields, scores, costs, chances)], SAMPLE)[0]

    def _wants_proofs(self, turn: Turn) -> bool:
        """The first moves are the same in many lines, and the loser's order matters less."""
        stones = (turn.node[0] | turn.node[1]).bit_count()
        chance = self.share * min((stones + 1) / 6, 1) * (1 if turn.is_prover else 0.4)
        return self.rng.random() < chance and not wins_at_once(self.search, turn.node, turn.target)

    def _proofs(
        self, children: list[Node], margins: list[float], target: int
    ) -> list[tuple[float, float]]:
        """For each move, the cost of proving that it reaches the target, and the chance of that."""
        limit, proofs, finished = self.budget if self.dear_turns < 2 else 0, [], False
        for child, margin in zip(children, margins, strict=True):
            if self.margins_are_exact and margin < target:
                proofs.append((0.0, 0.0))
                finished = True
                continue
            bound, work = self._test(child, 1 - target, limit)
            if bound is None:
                proofs.append(self._look_ahead(child, margin, target, work))
                limit = limit if finished else limit // 2
                continue
            proofs.append((math.log2(work), float(-bound >= target)))
            finished = True
            if -bound >= target:  # it matters little how much dearer a far dearer move is
                limit = min(limit, 6 * work + 30)
        self.dear_turns += not finished
        return proofs

    def _test(self, node: Node, target: int, limit: int) -> tuple[int | None, int]:
        """From an empty table, so that no move's cost depends on those measured before it."""
        if not limit:
            return None, 1
        search = Search(self.search.game, TranspositionTable(1 << 18))
        return search.test(node, target, limit), search.work

    def _look_ahead(
        self, child: Node, margin: float, target: int, spent: int
    ) -> tuple[float, float]:
        cost, odds = self.search.prospect(child, target, 1)
        odds = (odds + ODDS_PER_POINT * (margin - target + 0.5)) / 2
        chance = 1.0 if self.margins_are_exact else 1 / (1 + 2**-odds)
        return max(cost, math.log2(spent) + 0.5), chance

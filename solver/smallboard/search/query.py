"""One question about one position: which tests to ask for, and what their results add up to."""

import math
from typing import TypedDict

from smallboard.answer import Analysis, Answer, MoveValue, Outcome, Source, outcome_of
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.search.branch import Branch, branches_of
from smallboard.search.coordinator import Coordinator
from smallboard.search.watch import Watch

# Tests far from the true margin are cheap, so closing in from both sides costs little, and leaves
# useful bounds if the search is stopped.
_DISTANCES = (32, 16, 8, 4)


class _Value(TypedDict):
    lower: int
    upper: int
    outcome: Outcome
    estimate: float | None


class Query:
    """The searching methods raise TimeUp when stopped; `answer` and `analysis` work at any time."""

    def __init__(
        self, position: Position, komi: float, outcome_only: bool, coordinator: Coordinator
    ) -> None:
        self._position = position
        self._komi = komi
        self._outcome_only = outcome_only
        self._coordinator = coordinator
        self._game = coordinator.search.game
        self._node = self._game.node(position)
        self._branches = branches_of(coordinator.search, self._node, effort=0)
        self._line: list[Move] = []
        if self._branches:
            self._recall()

    def solve(self) -> None:
        if self._is_settled(self._branches):
            return
        target = self._next_target(self._branches)
        self._coordinator.reorder(self._node, self._branches, target)
        for distance in _DISTANCES:
            self._close_in(self._branches, distance)
        self._settle(self._branches)

    def solve_each_move(self) -> None:
        for distance in _DISTANCES:
            for branch in self._branches:
                self._close_in([branch], distance)
        for branch in self._branches:
            self._settle([branch])

    def find_line(self) -> None:
        """Follow best play to the end of the game, if the score is known."""
        margin, upper = _bounds(self._branches) if self._branches else (0, 1)
        if margin < upper:
            return
        position, branches = self._position, self._branches
        while branches:
            self._coordinator.test(branches, margin)
            self._line.append(self._moves(position, _best(branches))[0])
            position, margin = position.play(self._line[-1]), -margin
            branches = branches_of(self._coordinator.search, self._game.node(position), effort=0)

    def answer(self, watch: Watch, timed_out: bool) -> Answer:
        best = _best(self._branches) if self._branches else None
        return Answer(
            **self._value(self._branches),
            position=self._position,
            best_move=self._moves(self._position, best)[0] if best else None,
            line=list(self._line),
            timed_out=timed_out,
            source=Source.SEARCH,
            nodes=self._coordinator.nodes,
            seconds=watch.elapsed,
        )

    def analysis(self, watch: Watch, timed_out: bool) -> Analysis:
        def standing(value: MoveValue) -> tuple[float, float, str]:
            sign = self._position.to_move.sign
            sure = min(sign * value.lower, sign * value.upper)
            return -sure, -sign * (value.estimate or 0), str(value.move)

        moves = [
            MoveValue(**value, move=move)
            for branch in self._branches
            for value in [self._value([branch])]
            for move in self._moves(self._position, branch)
        ]
        return Analysis(**vars(self.answer(watch, timed_out)), moves=sorted(moves, key=standing))

    def _recall(self) -> None:
        """Start from what is known without searching, which may be the whole answer."""
        tried = set()
        while not self._is_settled(self._branches):
            target = self._next_target(self._branches)
            if target in tried:
                return
            tried.add(target)
            self._cap(target)
            self._coordinator.recall(self._branches, target)

    def _cap(self, target: int) -> None:
        """No move gives more than the position is worth."""
        _, upper = self._coordinator.search.known(self._node, target)
        for branch in self._branches:
            branch.narrow(upper=upper)

    def _close_in(self, branches: list[Branch], distance: int) -> None:
        guess = round(_guess(branches))
        for target in (guess - distance, guess + distance + 1):
            lower, upper = _bounds(branches)
            if lower < target <= upper and not self._is_settled(branches):
                self._coordinator.test(branches, target)

    def _settle(self, branches: list[Branch]) -> None:
        while not self._is_settled(branches):
            self._coordinator.test(branches, self._next_target(branches))

    def _next_target(self, branches: list[Branch]) -> int:
        lower, upper = _bounds(branches)
        target = round(_guess(branches))
        if self._outcome_only:
            level = self._position.to_move.sign * self._komi
            target = min(max(target, math.ceil(level)), math.floor(level) + 1)
        return min(max(target, lower + 1), upper)

    def _is_settled(self, branches: list[Branch]) -> bool:
        value = self._value(branches)
        if self._outcome_only:
            return value["outcome"] is not Outcome.UNKNOWN
        return value["lower"] == value["upper"]

    def _value(self, branches: list[Branch]) -> _Value:
        """The value of the best of `branches`, turned from the mover's margin into a score."""
        sign = self._position.to_move.sign
        if branches:
            lower, upper = sorted(sign * bound for bound in _bounds(branches))
        else:
            lower = upper = self._position.game._score(self._position)
        estimate = None if lower == upper else round(sign * _guess(branches), 1) + 0.0
        outcome = outcome_of(lower, upper, self._komi)
        return _Value(lower=lower, upper=upper, outcome=outcome, estimate=estimate)

    def _moves(self, position: Position, branch: Branch) -> list[Move]:
        node = self._node if position is self._position else self._game.node(position)
        return sorted((m for code in branch.codes for m in self._game.moves(node, code)), key=str)


def _bounds(branches: list[Branch]) -> tuple[int, int]:
    return max(branch.lower for branch in branches), max(branch.upper for branch in branches)


def _guess(branches: list[Branch]) -> float:
    return max(branch.guess for branch in branches)


def _best(branches: list[Branch]) -> Branch:
    """Among the moves that secure the most, the one judged best."""
    return max(branches, key=lambda branch: (branch.lower, branch.guess, branch.estimate))

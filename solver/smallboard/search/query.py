"""One question about one position: which tests to ask for, and what their results add up to."""

import math
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import TypedDict

from smallboard.answer import Analysis, Answer, MoveValue, Outcome, Source, outcome_of
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.search.branch import Branch, branches_of
from smallboard.search.coordinator import Coordinator
from smallboard.search.watch import Watch
from smallboard.tables.entry import Bounds, Entry, Key, for_side
from smallboard.tables.shelf import Shelf

# Tests this far from the estimate are cheaper than the exact one, and give bounds sooner.
_DISTANCES = (32, 16, 8, 4)

_LOWER, _UPPER, _GUESS = attrgetter("lower"), attrgetter("upper"), attrgetter("guess")


class _Value(TypedDict):
    lower: int
    upper: int
    outcome: Outcome
    estimate: float | None


class Query:
    """The searching methods raise TimeUp when stopped; `answer` and `analysis` work at any time."""

    def __init__(
        self,
        position: Position,
        komi: float,
        outcome_only: bool,
        coordinator: Coordinator,
        shelf: Shelf,
    ) -> None:
        self._position = position
        self._komi = komi
        self._outcome_only = outcome_only
        self._coordinator = coordinator
        self._shelf = shelf
        self._game = coordinator.search.game
        self._node = self._game.node(position)
        self._branches = branches_of(coordinator.search, self._node, effort=0)
        self._line: list[Move] = []
        self._spelled: dict[Branch, list[tuple[str, Move]]] = {}
        if self._branches:
            self._recall()
        self._entry = self._consult(position, self._branches)

    def spell_moves(self) -> None:
        """Do before the search what would otherwise delay an analysis after its time is up."""
        self._spelled = {
            branch: [(str(move), move) for move in self._moves(self._position, branch)]
            for branch in self._branches
        }

    def solve(self) -> None:
        if self._is_settled(self._branches):
            return
        target = self._next_target(self._branches)
        self._coordinator.reorder(self._node, self._branches, target)
        self._settle_all([self._branches])

    def solve_each_move(self) -> None:
        self._settle_all([[branch] for branch in self._branches])

    def find_line(self) -> None:
        """Follow best play to the end of the game, if the score is known."""
        if not self._branches:
            return
        margin, upper = _bounds(self._branches)
        if margin < upper:
            return
        position, branches, entry = self._position, self._branches, self._entry
        while branches:
            self._coordinator.test(branches, margin)
            for move in self._best_play(position, branches, entry):
                position, margin = position.play(move), -margin
                self._line.append(move)
            branches = branches_of(self._coordinator.search, self._game.node(position), effort=0)
            entry = self._consult(position, branches)

    def answer(self, watch: Watch, timed_out: bool) -> Answer:
        best_play = self._line or self._best_play(self._position, self._branches, self._entry)
        return Answer(
            **self._value(self._branches),
            position=self._position,
            best_move=best_play[0] if best_play else None,
            line=list(self._line),
            timed_out=timed_out,
            source=self._source([self._entry.bounds if self._entry else None]),
            nodes=self._coordinator.nodes,
            seconds=watch.elapsed,
        )

    def analysis(self, watch: Watch, timed_out: bool) -> Analysis:
        rows = []
        for branch, spellings in self._spelled.items():
            value = self._value([branch])
            standing = -branch.lower, -round(branch.guess, 1)
            rows += [(standing, text, MoveValue(**value, move=move)) for text, move in spellings]
        answer = self.answer(watch, timed_out)
        if answer.source is Source.TABLE:
            held = [self._held(self._position, branch) for branch in self._branches]
            answer = replace(answer, source=self._source(held))
        return Analysis(**vars(answer), moves=[value for _, _, value in sorted(rows)])

    def _consult(self, position: Position, branches: list[Branch]) -> Entry | None:
        """Narrow the moves' bounds by what the tables hold of the position and its children."""
        if not self._shelf:
            return None
        entry = self._shelf.entry(position)
        try:
            for branch in branches:
                if held := self._held(position, branch):
                    branch.narrow(*for_side(position.to_move, held))
                if entry:
                    lower, upper = for_side(position.to_move, entry.bounds)
                    branch.narrow(upper=upper)
                    if entry.line and entry.line[0] in self._moves(position, branch):
                        branch.narrow(lower=lower)
        except RuntimeError as error:
            raise self._shelf.doubt() from error
        return entry

    def _held(self, position: Position, branch: Branch) -> Bounds | None:
        return self._shelf.bounds(Key(*branch.node, position.to_move.opponent))

    def _source(self, held: list[Bounds | None]) -> Source:
        """A table is the source only if no search could have been needed."""
        settled = all(bounds and self._settles(*bounds) for bounds in held)
        return Source.TABLE if settled else Source.SEARCH

    def _best_play(
        self, position: Position, branches: list[Branch], entry: Entry | None
    ) -> Sequence[Move]:
        """The line that a table has, or else just the best move, if the game is not over."""
        if entry and entry.line and entry.bounds.score is not None:
            return entry.line
        return self._moves(position, _best(branches))[:1] if branches else ()

    def _recall(self) -> None:
        """Start from what is known without searching, which may be the whole answer."""
        target, tried = round(_guess(self._branches)), set()
        while target not in tried:
            tried.add(target)
            self._coordinator.recall(self._branches, target)
            self._cap(target)
            if not self._is_settled(self._branches):
                target = self._next_target(self._branches)

    def _cap(self, target: int) -> None:
        """No move gives more than the position is worth."""
        _, upper = self._coordinator.search.known(self._node, target)
        for branch in self._branches:
            branch.narrow(upper=upper)

    def _settle_all(self, groups: list[list[Branch]]) -> None:
        """Go straight for each group's value; if time runs short, close in on them all instead."""
        with self._coordinator.watch.first_try():
            for branches in groups:
                self._settle(branches)
            return
        for distance in _DISTANCES:
            for branches in groups:
                self._close_in(branches, distance)
        for branches in groups:
            self._settle(branches)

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
        return self._settles(value["lower"], value["upper"])

    def _settles(self, lower: int, upper: int) -> bool:
        if self._outcome_only:
            return outcome_of(lower, upper, self._komi) is not Outcome.UNKNOWN
        return lower == upper

    def _value(self, branches: list[Branch]) -> _Value:
        """The value of the best of `branches`, turned from the mover's margin into a score."""
        sign = self._position.to_move.sign
        if branches:
            lower, upper = _bounds(branches)
            lower, upper = (lower, upper) if sign > 0 else (-upper, -lower)
        else:
            lower = upper = self._position.game._score(self._position)
        estimate = None if lower == upper else round(sign * _guess(branches), 1) + 0.0
        outcome = outcome_of(lower, upper, self._komi)
        return _Value(lower=lower, upper=upper, outcome=outcome, estimate=estimate)

    def _moves(self, position: Position, branch: Branch) -> list[Move]:
        node = self._node if position is self._position else self._game.node(position)
        return sorted((m for code in branch.codes for m in self._game.moves(node, code)), key=str)


def _bounds(branches: list[Branch]) -> tuple[int, int]:
    return max(map(_LOWER, branches)), max(map(_UPPER, branches))


def _guess(branches: list[Branch]) -> float:
    return float(max(map(_GUESS, branches)))


def _best(branches: list[Branch]) -> Branch:
    """Among the moves that secure the most, the one judged best."""
    return max(branches, key=lambda branch: (branch.lower, branch.guess, branch.estimate))

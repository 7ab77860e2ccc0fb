"""One question about one position: its steps, and what their results add up to."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from operator import itemgetter
from typing import TypedDict

from smallboard.answer import Analysis, Answer, MoveValue, Outcome, Source, outcome_of
from smallboard.games.move import Move
from smallboard.games.position import Position
from smallboard.reach import is_plainly_too_big
from smallboard.search.branch import Branch, bounds_of, branches_of, guess_of
from smallboard.search.consultation import Consultation
from smallboard.search.coordinator import Coordinator
from smallboard.search.goal import Goal
from smallboard.search.plan import Plan
from smallboard.tables.entry import Bounds
from smallboard.tables.table_set import TableSet

_LISTING_PER_SPELLING = 2.5  # how much longer the values take than the moves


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
        table_set: TableSet,
    ) -> None:
        self._position = position
        self._komi = komi
        self._sign = position.to_move.sign
        self._goal = Goal(self._sign * komi, outcome_only)
        self._coordinator = coordinator
        self._table_set = table_set
        self._game = coordinator.search.game
        self._node = self._game.node(position)
        self._branches = branches_of(coordinator.search, self._node, effort=0)
        self._line: list[Move] = []
        self._move_lines: dict[Move, list[Move]] = {}
        self._spelled: list[tuple[Branch, Move]] = []
        self._plan = Plan(coordinator, self._node, self._branches, self._goal)
        if self._branches:
            self._plan.recall()
        self._consulted = self._consult(position, self._branches)

    def spell_moves(self) -> None:
        """Prepare the list of moves, and leave time to finish it when the search is over."""
        watch = self._coordinator.watch
        began = watch.elapsed
        self._spelled = [
            (branch, move)
            for branch in self._branches
            for code in branch.codes
            for move in self._game.moves(self._node, code)
        ]
        self._spelled.sort(key=lambda spelled: _notation_order(spelled[1]))
        watch.hold_back(_LISTING_PER_SPELLING * (watch.elapsed - began))

    def solve(self) -> None:
        is_too_big = is_plainly_too_big(self._position) and not self._goal.outcome_only
        self._plan.solve(is_too_big, every_move=bool(self._spelled))

    def solve_each_move(self) -> None:
        self._plan.solve_each_move()

    def find_line(self) -> None:
        """Follow best play to the end of the game, if the score is known."""
        if not self._branches:
            return
        margin, upper = bounds_of(self._branches)
        if margin < upper:
            return
        self._follow(self._position, margin, self._line, self._branches)

    def find_move_lines(self) -> None:
        """Follow best play after each move whose score is known."""
        for branch, move in self._spelled:
            if branch.lower == branch.upper:
                line = self._move_lines[move] = []
                self._follow(self._position.play(move), -branch.lower, line)

    def _follow(
        self,
        position: Position,
        margin: int,
        line: list[Move],
        branches: list[Branch] | None = None,
    ) -> None:
        while not position.is_over:
            branches = branches or branches_of(
                self._coordinator.search, self._game.node(position), 0
            )
            consulted = self._consult(position, branches)
            self._coordinator.test(branches, margin)
            for move in self._best_play(position, branches, consulted):
                position, margin = position.play(move), -margin
                line.append(move)
            branches = None

    def answer(self, timed_out: bool) -> Answer:
        best_play = self._line or self._best_play(self._position, self._branches, self._consulted)
        return Answer(
            **self._own_value(),
            position=self._position,
            best_move=best_play[0] if best_play else None,
            line=list(self._line),
            timed_out=timed_out,
            source=self._source([self._consulted.margin]),
            nodes=self._coordinator.nodes,
            seconds=self._coordinator.watch.elapsed,
        )

    def analysis(self, timed_out: bool) -> Analysis:
        value_of = cache(self._value)  # thousands of moves share a few values
        rows = [
            (branch.lower, round(branch.guess, 1), branch.upper, move)
            for branch, move in self._spelled
        ]
        rows.sort(key=itemgetter(0, 1), reverse=True)
        moves = [
            MoveValue(
                **value_of(lower, upper, guess),
                move=move,
                line=list(self._move_lines.get(move, ())),
            )
            for lower, guess, upper, move in rows
        ]
        answer = self.answer(timed_out)
        if answer.source is Source.TABLE:
            held = [self._consulted.margin_of(branch) for branch in self._branches]
            answer = replace(answer, source=self._source(held))
        return Analysis(**vars(answer), moves=moves)

    def _consult(self, position: Position, branches: list[Branch]) -> Consultation:
        consulted = Consultation(self._table_set, position)
        consulted.narrow(branches, partial(self._moves, position))
        return consulted

    def _source(self, margins: list[Bounds | None]) -> Source:
        """A table is the source only if no search could have been needed."""
        settled = all(margin and self._goal.is_met_by(*margin) for margin in margins)
        return Source.TABLE if settled else Source.SEARCH

    def _best_play(
        self, position: Position, branches: list[Branch], consulted: Consultation
    ) -> Sequence[Move]:
        """The line that a table has, or else just the best move, if the game is not over."""
        if consulted.line or not branches:
            return consulted.line
        return self._moves(position, _best(branches))[:1]

    def _own_value(self) -> _Value:
        if self._branches:
            return self._value(*bounds_of(self._branches), guess_of(self._branches))
        margin = self._sign * self._position.game._score(self._position)
        return self._value(margin, margin, margin)

    def _value(self, lower: int, upper: int, guess: float) -> _Value:
        """Turn the mover's margins into scores."""
        if self._sign < 0:
            lower, upper, guess = -upper, -lower, -guess
        estimate = None if lower == upper else round(guess, 1) + 0.0
        outcome = outcome_of(lower, upper, self._komi)
        return {"lower": lower, "upper": upper, "outcome": outcome, "estimate": estimate}

    def _moves(self, position: Position, branch: Branch) -> list[Move]:
        node = self._node if position is self._position else self._game.node(position)
        return sorted((m for code in branch.codes for m in self._game.moves(node, code)), key=str)


def _notation_order(move: Move) -> tuple[object, ...]:
    """Sorts as `str` does, several times as fast."""
    return (move.place is None, *(move if move.slide_from else move[:1]))


def _best(branches: list[Branch]) -> Branch:
    """Among the moves that secure the most, the one judged best."""
    return max(branches, key=lambda branch: (branch.lower, branch.guess, branch.estimate))

"""What a query has found so far, as the answer that a caller gets."""

from dataclasses import replace
from functools import cache
from operator import itemgetter
from typing import TypedDict

from smallboard.analysis.aim import Aim
from smallboard.analysis.root import Root
from smallboard.analysis.session import Session
from smallboard.answer import Analysis, Answer, MoveValue, Outcome, Source, outcome_of
from smallboard.games.move import Move
from smallboard.proof.branch import Branch, guess_of
from smallboard.tables.entry import Bounds, for_side


class _Value(TypedDict):
    lower: int
    upper: int
    outcome: Outcome
    estimate: float | None


class Findings:
    """`answer` and `analysis` work at any time."""

    def __init__(self, session: Session, root: Root, aim: Aim, komi: float, nodes: int) -> None:
        self.line: list[Move] = []
        self.moves: list[tuple[Branch, Move]] = []
        self.move_lines: dict[Move, list[Move]] = {}
        self._session = session
        self._nodes_before = session.nodes - nodes
        self._root = root
        self._aim = aim
        self._komi = komi

    def spell_moves(self) -> None:
        """Prepare the list of moves for an analysis."""
        root = self._root
        self.moves = [(branch, move) for branch in root.branches for move in root.moves_of(branch)]
        self.moves.sort(key=lambda spelled: _notation_order(spelled[1]))

    def answer(self, timed_out: bool) -> Answer:
        root = self._root
        best_play = self.line or root.best_play()
        return Answer(
            **self._own_value(),
            position=root.position,
            best_move=best_play[0] if best_play else None,
            secured=root.position.to_move.sign * root.best_branch().lower if best_play else None,
            line=list(self.line),
            timed_out=timed_out,
            source=self._source([root.table_margin]),
            nodes=self._session.nodes - self._nodes_before,
            seconds=self._session.coordinator.deadline.elapsed,
        )

    def analysis(self, timed_out: bool) -> Analysis:
        value_of = cache(self._value)  # thousands of moves share a few values
        rows = [
            (branch.lower, round(branch.guess, 1), branch.upper, move)
            for branch, move in self.moves
        ]
        rows.sort(key=itemgetter(0, 1), reverse=True)
        lines = self.move_lines
        moves = [
            MoveValue(**value_of(lower, upper, guess), move=move, line=list(lines.get(move, ())))
            for lower, guess, upper, move in rows
        ]
        answer = self.answer(timed_out)
        if answer.source is Source.TABLE:
            held = [self._root.table_margin_of(branch) for branch in self._root.branches]
            answer = replace(answer, source=self._source(held))
        return Analysis(**vars(answer), moves=moves)

    def _source(self, margins: list[Bounds | None]) -> Source:
        """A table is the source only if no search could have been needed."""
        settled = all(margin and self._aim.is_met_by(*margin) for margin in margins)
        return Source.TABLE if settled else Source.SEARCH

    def _own_value(self) -> _Value:
        position, branches = self._root.position, self._root.branches
        if branches:
            lower, upper = self._root.bounds
            return self._value(lower, upper, max(guess_of(branches), lower))
        margin = position.to_move.sign * position.game._score(position)
        return self._value(margin, margin, margin)

    def _value(self, lower: int, upper: int, guess: float) -> _Value:
        """Turn the mover's margins into scores."""
        side = self._root.position.to_move
        lower, upper = for_side(side, Bounds(lower, upper))
        estimate = None if lower == upper else round(side.sign * guess, 1) + 0.0
        outcome = outcome_of(lower, upper, self._komi)
        return {"lower": lower, "upper": upper, "outcome": outcome, "estimate": estimate}


def _notation_order(move: Move) -> tuple[object, ...]:
    """Sorts as `str` does, several times as fast."""
    return (move.place is None, *(move if move.slide_from else move[:1]))

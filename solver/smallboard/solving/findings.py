"""What a query has found so far, as the answer that a caller gets."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import TypedDict

from smallboard.answer import Analysis, Answer, MoveValue, Outcome, Source, outcome_of
from smallboard.games.grid import Cell, Size, cells
from smallboard.games.move import Move
from smallboard.proof.branch import Branch, guess_of
from smallboard.solving.aim import Aim
from smallboard.solving.garbage import uncollected
from smallboard.solving.root import Root
from smallboard.solving.session import Session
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

    @uncollected()
    def spell_moves(self) -> None:
        """Prepare the list of moves for an analysis, in the order of their notation."""
        order = _notation_order(self._root.position.size)
        self.moves = sorted(self._root.spelled_moves(), key=lambda each: order(each[1]))

    def answer(self, timed_out: bool) -> Answer:
        root = self._root
        best_play = self.line or ([root.best_move()] if root.branches else [])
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

    @uncollected()
    def analysis(self, timed_out: bool) -> Analysis:
        alike: dict[tuple[int, float, int], dict[str, object]] = {}  # thousands share a few values
        by_rank: dict[tuple[int, float], list[MoveValue]] = {}
        rounded, lines = cache(lambda guess: round(guess, 1)), self.move_lines
        for branch, move in self.moves:
            lower, guess, upper = key = branch.lower, rounded(branch.guess), branch.upper
            if (fields := alike.get(key)) is None:
                fields = alike[key] = vars(MoveValue(**self._value(lower, upper, guess), move=move))
            # A copy, as a frozen dataclass is several times as slow to make.
            value = object.__new__(MoveValue)
            vars(value).update(fields, move=move, line=list(lines.get(move, ())) if lines else [])
            by_rank.setdefault((lower, guess), []).append(value)
        moves = [value for rank in sorted(by_rank, reverse=True) for value in by_rank[rank]]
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
        margin = position.to_move.sign * position.game.score(position)
        return self._value(margin, margin, margin)

    def _value(self, lower: int, upper: int, guess: float) -> _Value:
        """Turn the mover's margins into scores."""
        side = self._root.position.to_move
        lower, upper = for_side(side, Bounds(lower, upper))
        estimate = None if lower == upper else round(side.sign * guess, 1) + 0.0
        outcome = outcome_of(lower, upper, self._komi)
        return {"lower": lower, "upper": upper, "outcome": outcome, "estimate": estimate}


def _notation_order(size: Size) -> Callable[[Move], int]:
    """A key that sorts as `str` does, several times as fast."""
    place: dict[Cell | None, int] = {None: 255}
    place |= {cell: number for number, cell in enumerate(sorted(cells(size)), 1)}

    def order(move: Move) -> int:
        cell, start, end = move
        return place[cell] << 16 | (place[start] << 8 | place[end] if start else 0)

    return order

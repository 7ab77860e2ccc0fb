"""What a search has found, and the one place where that becomes an answer.

Values are filled in directly, as the constructor of a frozen dataclass is several times as slow.
"""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

from smallboard.answer import Analysis, Answer, MoveValue, Source, outcome_of
from smallboard.engine.core.game import Game
from smallboard.games.grid import Cell, Side, Size, cells
from smallboard.games.move import Move
from smallboard.proof.branch import Branch
from smallboard.proof.graph import Node
from smallboard.solving.request import Request

SpelledMoves = Sequence[tuple[Branch, Move]]
"""Every legal move with its branch, in the order of their notation."""


class Findings(NamedTuple):
    """Margins are the mover's."""

    lower: int
    upper: int
    guess: float
    play: Sequence[Move]
    """Best play as far as it was followed, and at least one move unless the game is over."""
    secured: int
    """By the first of those moves."""
    is_line: bool
    """Whether they are the answer's line."""
    source: Source
    moves: SpelledMoves = ()
    move_lines: Mapping[Move, Sequence[Move]] = {}


def answer_to(
    request: Request, found: Findings, nodes: int, seconds: float, timed_out: bool = False
) -> Answer:
    """An `Analysis`, if the request is for every move."""
    side = request.position.to_move
    fields = value_fields(side, found.lower, found.upper, found.guess, request.komi)
    if request.every_move:
        fields["moves"] = _move_values(side, found, request.komi)
    answer = object.__new__(Analysis if request.every_move else Answer)
    vars(answer).update(
        fields,
        position=request.position,
        best_move=found.play[0] if found.play else None,
        secured=side.sign * found.secured if found.play else None,
        line=list(found.play) if found.is_line else [],
        timed_out=timed_out,
        source=found.source,
        nodes=nodes,
        seconds=seconds,
        certified=False,
        resumed=0,
    )
    return answer


def value_fields(side: Side, lower: int, upper: int, guess: float, komi: float) -> dict[str, Any]:
    """Those of a `Value`, from bounds on this side's margin and a guess at it."""
    if side is Side.WHITE:
        lower, upper, guess = -upper, -lower, -guess
    estimate = None if lower == upper else round(min(max(guess, lower), upper), 1) + 0.0
    outcome = outcome_of(lower, upper, komi)
    return {"lower": lower, "upper": upper, "outcome": outcome, "estimate": estimate}


@contextmanager
def uncollected() -> Iterator[None]:
    """For a short block that makes objects for each of thousands of moves, and no cycles.

    So many would set off a collection of the whole heap, which takes longer than making them.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@uncollected()
def spelled_moves(game: Game, node: Node, branches: list[Branch]) -> SpelledMoves:
    order, spell = _notation_order(game.rules[1]), game.moves
    moves = [
        (branch, move) for branch in branches for code in branch.codes for move in spell(node, code)
    ]
    return sorted(moves, key=lambda each: order(each[1]))


@uncollected()
def _move_values(side: Side, found: Findings, komi: float) -> list[MoveValue]:
    """The best first."""
    alike: dict[tuple[int, float, int], dict[str, Any]] = {}  # thousands share a few values
    by_rank: dict[tuple[int, float], list[MoveValue]] = {}
    rounded, lines = cache(lambda guess: round(guess, 1)), found.move_lines
    for branch, move in found.moves:
        lower, guess, upper = key = branch.lower, rounded(branch.guess), branch.upper
        if (fields := alike.get(key)) is None:
            fields = alike[key] = value_fields(side, lower, upper, guess, komi)
        value = object.__new__(MoveValue)
        vars(value).update(fields, move=move, line=list(lines.get(move, ())) if lines else [])
        by_rank.setdefault((lower, guess), []).append(value)
    return [value for rank in sorted(by_rank, reverse=True) for value in by_rank[rank]]


@cache
def _notation_order(size: Size) -> Callable[[Move], int]:
    """A key that sorts as `str` does, several times as fast."""
    place: dict[Cell | None, int] = {None: 255}
    place |= {cell: number for number, cell in enumerate(sorted(cells(size)), 1)}

    def order(move: Move) -> int:
        cell, start, end = move
        return place[cell] << 16 | (place[start] << 8 | place[end] if start else 0)

    return order

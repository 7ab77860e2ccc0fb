"""Holds a record's numbers to its moves, as one that is missing swaps the colours of the rest."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from smallboard.errors import MoveError
from smallboard.games.grid import Side
from smallboard.games.notation import Number, WrittenMove
from smallboard.games.position import Position


class _Mark(NamedTuple):
    number: Number
    ply: int
    """How many moves come before it."""


def check_numbers(start: Position, entries: Sequence[WrittenMove], plies: Sequence[int]) -> None:
    """The numbers count moves throughout, or pairs throughout.

    `plies` has the count of moves before each entry that was reached, with the forced passes that
    the record leaves out. The numbers may count those passes or not.
    """
    numbered = [(at, entry.number) for at, entry in enumerate(entries) if entry.number]
    written = [_Mark(number, at) for at, number in numbered if at < len(plies)]
    if not written:
        return
    played = [_Mark(number, plies[at]) for number, at in written]
    paired = []
    for number, at in written:
        # A pair whose first move is a pass that is left out begins at that pass.
        follows_pass = plies[at] > (plies[at - 1] + 1 if at else 0)
        begins_earlier = follows_pass and _mover(start, plies[at]) is Side.WHITE
        paired.append(_Mark(number, plies[at] - (begins_earlier and not number.is_reply)))
    by_pairs = [_faults(start, marks, in_pairs=True) for marks in (paired, written)]
    by_moves = [_faults(start, marks, in_pairs=False) for marks in (played, written)]
    # As a count of moves, "1. c3 b2 3. d2" would be sound, but it is more likely short of a pair.
    runs = [b - a for a, b in pairwise([*(at for at, _ in numbered), len(entries)])]
    is_in_pairs = max(runs) == 2 or any(number.is_reply for _, number in numbered)
    if all(by_pairs) and (is_in_pairs or all(by_moves)):
        raise MoveError(min(filter(None, by_pairs + by_moves), key=len)[0])


def _faults(start: Position, marks: list[_Mark], in_pairs: bool) -> list[str]:
    def offset(mark: _Mark) -> int:
        value, is_reply = mark.number
        return (2 * value + is_reply if in_pairs else value) - mark.ply

    return _faults_of_first(start, marks[0], in_pairs) + [
        f"move {one.number.value} is short of a move, or has one too many: the numbers "
        f"{one.number.value} and {other.number.value} do not fit the moves between them"
        for one, other in pairwise(marks)
        if offset(one) != offset(other)
    ]


def _faults_of_first(start: Position, mark: _Mark, in_pairs: bool) -> list[str]:
    """From a position, the numbers may begin afresh or go on from those of the game so far."""
    (value, is_reply), ply = mark
    afresh = 1 + (ply // 2 if in_pairs else ply)
    if value > afresh and start.is_empty:
        return [f"move {afresh} is missing: the board is empty, and the first number is {value}"]
    side = Side.WHITE if (is_reply if in_pairs else value % 2 == 0) else Side.BLACK
    is_afresh = value <= afresh and not is_reply and not (in_pairs and ply % 2)
    if is_afresh or side is _mover(start, ply):
        return []
    return [
        f"a move is missing at move {value}: '{value}{'...' if is_reply else '.'}' stands before "
        f"a move of {side.title()}'s, but {side.opponent.title()} is to move"
    ]


def _mover(start: Position, ply: int) -> Side:
    return start.to_move.opponent if ply % 2 else start.to_move

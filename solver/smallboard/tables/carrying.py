"""Carries what tables hold over to positions that they do not list.

docs/internals/method.md argues why that is sound.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

from smallboard.errors import MoveError
from smallboard.games.grid import cells
from smallboard.games.move import PASS, Move
from smallboard.games.position import Position
from smallboard.tables.entry import Bounds, Reading, TableKey, bits_of, for_side


def after_a_pass(position: Position, before_it: Reading) -> Reading:
    """From the reading of the same board with no pass on record. The mover may now end the game."""
    lead, held = position.to_move.sign * position.game.score(position), before_it.margins
    if lead < held.lower:
        return before_it
    if lead < held.upper:
        return Reading(Bounds(lead, held.upper), PASS)
    return Reading(Bounds(lead, lead), PASS, (PASS,))


def carried_to(position: Position, known: Callable[[TableKey], Bounds | None]) -> Bounds | None:
    """The best bound that the mover has by any position that one legal move leads here from."""
    area, side = position.size.area, position.to_move
    held = [
        (for_side(side, bounds).lower, parent, moves)
        for parent, moves in _possible_parents(position)
        if (bounds := known(parent))
    ]
    for margin, parent, moves in sorted(held, key=lambda each: -each[0]):
        before = parent.position(position)
        if margin > -area and any(_leads(before, move, position) for move in moves):
            return for_side(side, Bounds(margin, area))
    return None


def _possible_parents(position: Position) -> Iterator[tuple[TableKey, tuple[Move, ...]]]:
    """Each with the moves that would lead from it, which may be illegal."""
    waiting, moved, passes, side = TableKey.of(position)
    cell, last = cells(position.size), side.opponent
    yield TableKey(moved, waiting, max(passes - 1, 0), last), (PASS,)
    if passes:
        return
    origins: list[tuple[int, tuple[Move, ...]]]
    origins = [(moved ^ 1 << bit, (Move(cell[bit]),)) for bit in bits_of(moved)]
    if position.game.has_slides:
        empty = list(bits_of((1 << position.size.area) - 1 ^ waiting ^ moved))
        origins += [
            (
                moved ^ 1 << one ^ 1 << two | 1 << start,
                (Move(cell[one], cell[start], cell[two]), Move(cell[two], cell[start], cell[one])),
            )
            for one, two in combinations(bits_of(moved), 2)
            for start in empty
        ]
    for stones, moves in origins:
        for passes_before in range(2 if position.game.has_slides else 1):
            yield TableKey(stones, waiting, passes_before, last), moves


def _leads(before: Position, move: Move, after: Position) -> bool:
    try:
        return before.play(move) == after
    except MoveError:
        return False

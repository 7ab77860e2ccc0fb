"""Checks the parts that a caller makes a position or a move of, and gives each its own type.

A NumPy integer in a cell, or text for a side, would look right and be solved wrongly.
"""

from collections.abc import Iterable
from operator import index
from typing import Any

from smallboard.errors import MoveError, PositionError, quoted
from smallboard.games.grid import Cell, Side, Size, cell_at
from smallboard.games.move import Move
from smallboard.games.notation import read_turn, supported

_SIDES = {side.sign: side for side in Side}


def checked_size(size: Any) -> Size:
    try:
        return supported(Size(*map(index, size)))
    except TypeError:
        raise PositionError(f"a size is a width and a height, not {quoted(size)}") from None


def checked_stones(size: Size, stones: Iterable[Any]) -> frozenset[Cell]:
    try:
        return frozenset(map(cell_at(size).__getitem__, stones))
    except KeyError as error:
        raise PositionError(f"{quoted(error.args[0])} is no cell of the {size} board") from None
    except TypeError:
        raise PositionError(f"stones are a set of cells, not {quoted(stones)}") from None


def checked_side(side: Any) -> Side:
    """From a side, its name, its mark, or its sign."""
    if isinstance(side, str):
        turn = read_turn(side)
        if turn.side and not turn.passes:
            return turn.side
    elif hasattr(side, "__index__") and type(side) is not bool and index(side) in _SIDES:
        return _SIDES[index(side)]
    raise PositionError(f"the side to move is black (1) or white (-1), not {quoted(side)}")


def checked_passes(passes: Any) -> int:
    if not hasattr(passes, "__index__") or not 0 <= index(passes) <= 2:
        raise PositionError(f"passes is 0, 1 or 2, not {quoted(passes)}")
    return index(passes)


def cells_named(move: Move) -> tuple[Cell, ...]:
    """A pass names no cell, a placement one, and a placement with a slide three."""
    named = tuple(cell for cell in move if isinstance(cell, Cell))
    if len(named) == 2 or Move(*named) != move:
        raise MoveError("a move is a pass, a placement, or a placement with a whole slide")
    return named


def stones_in_array(board: Any) -> tuple[Size, frozenset[Cell], frozenset[Cell]]:
    """The size and the black and white stones of an array such as `Position.board`."""
    import numpy as np  # here, as importing it takes longer than a small solve

    try:
        array = np.asarray(board)
    except ValueError:
        raise PositionError("the rows of the board differ in length") from None
    if array.ndim != 2:
        given = f"an array of shape {array.shape}" if array.ndim else quoted(board)
        raise PositionError(f"a position is text such as '5x5', or an array of rows, not {given}")
    size = checked_size(array.shape[::-1])
    stones: dict[int, list[Cell]] = {1: [], -1: [], 0: []}
    for cell, value in zip(cell_at(size).values(), array[::-1].ravel().tolist(), strict=True):
        if type(value) not in (int, float) or value not in stones:
            raise PositionError(
                f"{cell} holds {quoted(value)}: use 1 for Black, -1 for White and 0 for empty"
            )
        stones[value].append(cell)
    return size, frozenset(stones[1]), frozenset(stones[-1])

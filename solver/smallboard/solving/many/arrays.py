"""Checks a caller's arrays of positions, a whole array at a time."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from smallboard.errors import PositionError, quoted
from smallboard.games.grid import Size
from smallboard.games.notation.sizes import supported
from smallboard.games.position import Game, Position, check_position
from smallboard.tables.batch import Batch, key_at


def checked_batch(
    game: Game, boards: ArrayLike, sides: ArrayLike, passes: ArrayLike | None
) -> tuple[Position, Batch]:
    """The empty board, and a copy of the positions with the bounds that any score has."""
    if not isinstance(game, Game):
        raise PositionError(f"expected a game, such as Wong(), not {quoted(game)}")
    cells = _numbers("boards", boards)
    if cells.ndim != 3:
        raise PositionError(
            f"boards must have the shape (positions, height, width), not {cells.shape}"
        )
    count, height, width = cells.shape
    start = game.position(str(supported(Size(width, height))))
    check_position(start)
    signs = _column("sides", sides, count)
    passes = _column("passes", 0 if passes is None else passes, count)
    _check_values(cells, (1, -1, 0), "a cell is 1 for Black, -1 for White or 0 for empty")
    _check_values(signs, (1, -1), "a side is 1 for Black or -1 for White")
    _check_values(passes, (0, 1, 2), "passes is 0, 1 or 2")
    area = np.full(count, start.size.area)
    columns = (cells, signs, -area, area, passes)
    batch = Batch(*(np.array(column, np.int8, order="C") for column in columns))
    is_suspect = start.game.suspect_rows(batch.boards, batch.sides, batch.passes)
    for row in np.flatnonzero(is_suspect).tolist():
        try:
            start.game.check(key_at(batch, row).position(start))
        except PositionError as error:
            raise PositionError(f"row {row}: {error}") from None
    return start, batch


def _numbers(name: str, values: ArrayLike) -> NDArray[np.number]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise PositionError(f"the rows of {name} must all have one shape") from None
    if array.dtype.kind not in "iuf":
        raise PositionError(f"{name} must be an array of numbers, not of {array.dtype}")
    return array


def _column(name: str, values: ArrayLike, count: int) -> NDArray[np.number]:
    """One number stands for every row."""
    array = _numbers(name, values)
    if array.shape not in ((), (count,)):
        raise PositionError(
            f"{name} must have the shape {(count,)}, one for each board, not {array.shape}"
        )
    return np.broadcast_to(array, count)


def _check_values(array: NDArray[np.number], allowed: tuple[int, ...], rule: str) -> None:
    is_bad = np.ones(array.shape, bool)
    for value in allowed:
        is_bad &= array != value
    if is_bad.any():
        place = np.unravel_index(is_bad.argmax(), array.shape)
        raise PositionError(f"row {place[0]}: {rule}, not {array[place]}")

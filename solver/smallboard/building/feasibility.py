"""Judges, before it is built, whether a book or a strategy is within reach."""

import math
from collections.abc import Iterator
from itertools import pairwise

from smallboard.engine import is_plainly_too_big
from smallboard.errors import OptionError
from smallboard.games.grid import symmetries
from smallboard.games.position import Position
from smallboard.machine import machine_memory
from smallboard.tables.coverage import Coverage

_BYTES_PER_POSITION = 4096


def check_memory(coverage: Coverage) -> None:
    images = len(symmetries(coverage.size))
    paths, count = 1 / images, 1.0 + coverage.costliest
    for position, following in pairwise(_typical_game(coverage)):
        if position.to_move is not coverage.strategy:
            paths *= len({position.game.after(position, move) for move in position.moves()})
        paths = min(paths, _boards_like(following) / images)
        count += paths
    if count * _BYTES_PER_POSITION > machine_memory():
        raise OptionError(
            f"this table would hold some {count:.0e} positions, more than fit in memory: "
            "lower --plies or --costliest, or add --strategy"
        )


def check_time(coverage: Coverage) -> None:
    *_, edge = _typical_game(coverage)
    if is_plainly_too_big(coverage.start if coverage.strategy else edge):
        raise OptionError(
            f"{coverage.size} is too big to solve so near the start: "
            "add --time SECONDS for a table of bounds"
        )


def _typical_game(coverage: Coverage) -> Iterator[Position]:
    """From the start to the table's edge, by the move in the middle of each list."""
    yield (position := coverage.start)
    for _ in range(coverage.plies or 0):
        if not (moves := position.moves()):
            return
        yield (position := position.play(moves[(len(moves) - 1) // 2]))


def _boards_like(position: Position) -> int:
    """How many boards have as many stones of each colour."""
    area, black = position.size.area, len(position.black)
    return math.comb(area, black) * math.comb(area - black, len(position.white))

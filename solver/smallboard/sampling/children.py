"""The legal moves of drawn positions, and where they lead."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard import engine
from smallboard.engine.core.stack import Stack
from smallboard.games.position import Position
from smallboard.sampling.drawing import Drawn
from smallboard.sampling.moves import count_moves, play_moves
from smallboard.tables.batch import Picks


class Children(NamedTuple):
    """A row for each legal move of some positions: its cells, and the position after it."""

    moves: NDArray[np.int8]
    boards: NDArray[np.int8]
    sides: NDArray[np.int8]
    passes: NDArray[np.int8]

    def part(self, picks: Picks) -> "Children":
        return Children(*(column[picks] for column in self))


class Moves:
    """Lists the moves of drawn positions as they are needed, as they take far more memory."""

    def __init__(self, start: Position, drawn: Drawn) -> None:
        self._stack, self._drawn = Stack(engine.game_for(start)), drawn
        self.counts = np.empty(len(drawn.sides), np.int64)
        count_moves(self._stack, drawn.boards, drawn.sides, drawn.passes, self.counts)
        self.offsets = np.concatenate([[0], self.counts.cumsum()])

    def children(self, rows: slice) -> Children:
        boards, sides, passes, _ = self._drawn.part(rows)
        replying = np.repeat(-sides, self.counts[rows])
        children = Children(
            np.empty((len(replying), 3), np.int8),
            np.empty((len(replying), *boards.shape[1:]), np.int8),
            replying,
            np.empty_like(replying),
        )
        play_moves(
            self._stack, boards, sides, passes, children.moves, children.boards, children.passes
        )
        return children

    def choices(self) -> tuple[Children, NDArray[np.intp]]:
        """One move to each position that can come next, and the row that each is played in.

        Of two moves that leave the same board, it is the first in the order of notation.
        """
        children = self.children(slice(None))
        owners = np.repeat(np.arange(len(self.counts)), self.counts)
        # The engine lists such twins together, and they differ in the cell that is placed on.
        is_same = (children.boards[1:] == children.boards[:-1]).all(axis=(1, 2))
        twins = np.flatnonzero(is_same & (owners[1:] == owners[:-1]))
        _, height, width = children.boards.shape
        rows, columns = np.divmod(children.moves[:, 0].astype(int), width)
        order = columns * height - rows
        picks = np.delete(np.arange(len(owners)), twins + (order[twins] < order[twins + 1]))
        return children.part(picks), owners[picks]

    def best_of(self, move_scores: NDArray[np.int8]) -> NDArray[np.int8]:
        """The score of each position, given those of the moves."""
        most, least = (f.reduceat(move_scores, self.offsets[:-1]) for f in (np.maximum, np.minimum))
        return np.where(self._drawn.sides > 0, most, least)

"""Scores drawn positions, or all their moves, in steps that survive an interruption."""

import zlib
from time import monotonic
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard import engine
from smallboard.building.workspace import Workspace
from smallboard.engine.core.stack import Stack
from smallboard.games.position import Position
from smallboard.sampling.drawing import Drawn
from smallboard.sampling.moves import count_moves, play_moves
from smallboard.sampling.recipe import Recipe
from smallboard.saving import OnProgress
from smallboard.solver import Solver

MOST_ROWS_PER_STEP = 8192
_SECONDS_PER_STEP = 1.0


class Children(NamedTuple):
    """A row for each legal move of some positions: its cells, and the position after it."""

    moves: NDArray[np.int8]
    boards: NDArray[np.int8]
    sides: NDArray[np.int8]
    passes: NDArray[np.int8]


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

    def best_of(self, move_scores: NDArray[np.int8]) -> NDArray[np.int8]:
        """The score of each position, given those of the moves."""
        most, least = (f.reduceat(move_scores, self.offsets[:-1]) for f in (np.maximum, np.minimum))
        return np.where(self._drawn.sides > 0, most, least)


def score(
    recipe: Recipe,
    drawn: Drawn,
    moves: Moves | None,
    solver: Solver,
    workspace: Workspace,
    on_progress: OnProgress,
) -> NDArray[np.int8]:
    """The score of each position or, given their `moves`, of each move."""
    # Another build of the engine could draw other positions, to which saved scores do not apply.
    checksum = zlib.crc32(
        drawn.boards.data, zlib.crc32(drawn.sides.tobytes() + drawn.passes.tobytes())
    )
    scores, done, step = bytearray(), 0, 8
    if (saved := workspace.load()) and saved["checksum"] == checksum:
        scores, done = bytearray(saved["scores"]), int(saved["done"])

    def to_save() -> dict[str, NDArray[np.integer]]:
        return {
            "checksum": np.array(checksum),
            "done": np.array(done),
            "scores": np.array(scores, np.uint8),
        }

    while done < recipe.count:
        on_progress("scoring", done, recipe.count)
        began, rows = monotonic(), slice(done, done + step)
        asked = moves.children(rows) if moves else drawn.part(rows)
        batch = solver.solve_batch(
            recipe.start.game, asked.boards, asked.sides, passes=asked.passes
        )
        scores += batch.lower.tobytes()
        done = min(done + step, recipe.count)
        workspace.save_if_due(to_save)
        if monotonic() - began < _SECONDS_PER_STEP / 2:
            step = min(2 * step, MOST_ROWS_PER_STEP)
    return np.frombuffer(scores, np.int8)

"""Scores drawn positions, or all their moves, in steps that survive an interruption."""

import zlib

import numpy as np
from numpy.typing import NDArray

from smallboard.building.workspace import Arrays
from smallboard.sampling.children import Moves
from smallboard.sampling.drawing import Drawn
from smallboard.sampling.recipe import Recipe
from smallboard.sampling.steps import Stage
from smallboard.saving import OnProgress
from smallboard.solver import Solver


def score(
    recipe: Recipe,
    drawn: Drawn,
    moves: Moves | None,
    solver: Solver,
    stage: Stage,
    on_progress: OnProgress,
) -> NDArray[np.int8]:
    """The score of each position or, given their `moves`, of each move."""
    # Another build of the engine could draw other positions, to which saved scores do not apply.
    checksum = zlib.crc32(
        drawn.boards.data, zlib.crc32(drawn.sides.tobytes() + drawn.passes.tobytes())
    )
    scores, done = bytearray(), 0
    if stage.saved.get("checksum") == checksum:
        scores, done = bytearray(stage.saved["scores"]), int(stage.saved["done"])

    def to_save() -> Arrays:
        return {
            "checksum": np.array(checksum),
            "done": np.array(done),
            "scores": np.array(scores, np.uint8),
        }

    while done < recipe.count:
        on_progress("scoring", done, recipe.count)
        with stage.step(to_save):
            rows = slice(done, done + stage.rows)
            asked = moves.children(rows) if moves else drawn.part(rows)
            batch = solver.solve_batch(
                recipe.start.game, asked.boards, asked.sides, passes=asked.passes
            )
            scores += batch.lower.tobytes()
            done = min(rows.stop, recipe.count)
    return np.frombuffer(scores, np.int8)

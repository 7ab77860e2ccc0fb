"""Puts candidates through a filter until enough have passed, in steps that survive an interruption.

A sample is the first candidates that pass, so neither the steps nor the threads can change it.
"""

import zlib
from collections.abc import Callable, Generator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard.building.workspace import Arrays
from smallboard.errors import OptionError
from smallboard.sampling import filters
from smallboard.sampling.difficulty import Rater
from smallboard.sampling.drawing import Drawn, most_in_memory, shortage, warn_if_too_big
from smallboard.sampling.recipe import Keep, Recipe
from smallboard.sampling.steps import Stage
from smallboard.saving import OnProgress
from smallboard.solver import Solver

# A filter may try this many for each position that has passed, and for a few more. So one that is
# too narrow fails near the start, and no run is longer than its count allows.
TRIES_PER_POSITION = 2000
HEAD_START = 5


class Solutions(NamedTuple):
    solution: NDArray[np.int8]
    """The cells of each puzzle's winning move."""
    difficulty: NDArray[np.int8]


class Sifted(NamedTuple):
    drawn: Drawn
    solutions: Solutions | None
    tried: int
    """The candidates up to the last of these."""


class TooFewError(OptionError):
    """The filter gave up. The same command would do so again."""

    def __init__(self, message: str, found: int) -> None:
        super().__init__(message)
        self.found = found


class _Queue:
    """Candidates, to be taken in any amounts."""

    def __init__(self, blocks: Generator[Drawn]) -> None:
        self.taken = self.checksum = 0
        self._blocks = blocks
        self._rest: Drawn | None = None

    def take(self, most: int) -> Drawn | None:
        """At least one, unless play gives no more."""
        if (block := self._rest or next(self._blocks, None)) is None:
            return None
        part = block.part(slice(most))
        self._rest = block.part(slice(most, None)) if block.size > most else None
        rows = np.column_stack([part.boards.reshape(part.size, -1), part.sides, part.passes])
        self.checksum = zlib.crc32(rows.tobytes(), self.checksum)
        self.taken += part.size
        return part

    def close(self) -> None:
        self._blocks.close()


class Sieve:
    def __init__(
        self,
        recipe: Recipe,
        candidates: Callable[[], Generator[Drawn]],
        solver: Solver,
        threads: int,
    ) -> None:
        self._recipe, self._candidates, self._solver = recipe, candidates, solver
        self._rater = Rater(recipe.start, threads)
        self._queue = _Queue(candidates())
        self._passed: list[Arrays] = []
        self._found = 0

    def sift(self, stage: Stage, on_progress: OnProgress) -> Sifted:
        """Raises TooFewError if too few pass."""
        recipe, most = self._recipe, most_in_memory(self._recipe.start)
        self._resume(stage.saved, on_progress)
        with closing(self._queue) as queue:
            while self._found < recipe.count:
                on_progress("finding", self._found, recipe.count)
                tried, allowed = queue.taken, TRIES_PER_POSITION * (self._found + HEAD_START)
                if tried >= allowed:
                    raise self._too_few(f"which is fewer than 1 in {TRIES_PER_POSITION:,}")
                if tried >= most:
                    raise self._too_few("and memory holds no more")
                if (drawn := queue.take(min(stage.rows, allowed - tried))) is None:
                    raise self._too_few("and play gives no more, counting symmetric ones once")
                if not tried:
                    warn_if_too_big(recipe.start, drawn)
                with stage.step(self.to_save):
                    self._add(self._passing(drawn, tried))
        kept = {name: column[: recipe.count] for name, column in self._columns().items()}
        is_puzzles = recipe.keep is Keep.PUZZLES
        return Sifted(
            Drawn(*(kept[name] for name in Drawn._fields)),
            Solutions(*(kept[name] for name in Solutions._fields)) if is_puzzles else None,
            int(kept["places"][-1]) + 1,
        )

    def to_save(self) -> Arrays:
        return {
            "tried": np.array([self._queue.taken, self._queue.checksum]),
            **{f"passed_{name}": column for name, column in self._columns().items()},
        }

    def _resume(self, saved: Arrays, on_progress: OnProgress) -> None:
        """Unless the candidates differ, as they do when an excluded file has changed."""
        if "tried" not in saved:
            return
        (tried, checksum), queue = saved["tried"].tolist(), self._queue
        while queue.taken < tried and queue.take(tried - queue.taken):
            on_progress("drawing", queue.taken, tried)
        if (queue.taken, queue.checksum) == (tried, checksum):
            names = [name for name in saved if name.startswith("passed_")]
            self._add({name.removeprefix("passed_"): saved[name] for name in names})
        else:
            queue.close()
            self._queue = _Queue(self._candidates())

    def _passing(self, drawn: Drawn, first: int) -> Arrays:
        """The columns of those that pass, with their places among all the candidates."""
        start, solutions = self._recipe.start, {}
        if self._recipe.keep is Keep.DECISIVE:
            rows = filters.decisive(start, drawn, self._solver)
        else:
            puzzles = filters.puzzles(start, drawn, self._solver)
            rows = np.array([puzzle.row for puzzle in puzzles], np.intp)
            moves = [puzzle.choices.moves[puzzle.solution] for puzzle in puzzles]
            solutions = Solutions(
                np.array(moves, np.int8).reshape(-1, 3),
                np.array(self._rater.difficulties(puzzles), np.int8),
            )._asdict()
        return {"places": first + rows, **drawn.part(rows)._asdict(), **solutions}

    def _add(self, columns: Arrays) -> None:
        self._passed.append(columns)
        self._found += len(columns["places"])

    def _columns(self) -> Arrays:
        parts = self._passed
        self._passed = [{name: np.concatenate([p[name] for p in parts]) for name in parts[0]}]
        return self._passed[0]

    def _too_few(self, cause: str) -> TooFewError:
        recipe, found, tried = self._recipe, self._found, self._queue.taken
        if not tried:
            return TooFewError(shortage(recipe, 0), 0)
        allowed = " that --exclude allows" * bool(recipe.exclude)
        return TooFewError(
            f"found {recipe.keep.counted(found)}, and not {recipe.count:,}, in "
            f"{Keep.ALL.counted(tried)} at --plies {recipe.plies_text}{allowed}, {cause}: "
            f"{'lower --count, or ' * bool(found)}change --plies, --play or the board",
            found,
        )

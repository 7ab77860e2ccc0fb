"""Draws distinct positions: one from each seeded game, in the order of the games."""

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard import engine
from smallboard.errors import OptionError
from smallboard.machine import machine_memory
from smallboard.options import memory_text
from smallboard.sampling.games import SeededGames
from smallboard.sampling.recipe import Recipe
from smallboard.saving import OnProgress

_GAMES_PER_BLOCK = 512
_BYTES_BESIDE_A_BOARD = 160  # mostly the name of its class, in a set that is growing
LEAST_PATIENCE = 200_000
"""Give up after this many games in a row with nothing new, or as many as there are positions."""


class Drawn(NamedTuple):
    """Positions, with the arrays that a `Batch` has and the moves played to reach each."""

    boards: NDArray[np.int8]
    sides: NDArray[np.int8]
    passes: NDArray[np.int8]
    plies: NDArray[np.int16]

    def part(self, picks: slice | list[int]) -> "Drawn":
        return Drawn(self.boards[picks], self.sides[picks], self.passes[picks], self.plies[picks])


def draw(recipe: Recipe, threads: int, on_progress: OnProgress) -> Drawn:
    """No two are symmetric, and none is a finished game."""
    _check_memory(recipe)
    seen: set[bytes] = set()
    parts, fruitless_games = [], 0
    with closing(_blocks(recipe, threads)) as blocks:
        while len(seen) < recipe.count:
            on_progress("drawing", len(seen), recipe.count)
            block, classes = next(blocks)
            new = []
            for row in np.flatnonzero(block.plies >= 0).tolist():
                if classes[row] not in seen and len(seen) < recipe.count:
                    seen.add(classes[row])
                    new.append(row)
            parts.append(block.part(new))
            fruitless_games = 0 if new else fruitless_games + len(classes)
            if fruitless_games >= max(LEAST_PATIENCE, len(seen)):
                raise _too_few(recipe, len(seen))
    return Drawn(*map(np.concatenate, zip(*parts, strict=True)))


def _check_memory(recipe: Recipe) -> None:
    each = _BYTES_BESIDE_A_BOARD + 2 * recipe.start.size.area
    if recipe.count > (most := (memory := machine_memory()) // each):
        raise OptionError(
            f"--count can be at most {most:,} on this board, as a sample is drawn in memory and "
            f"there is {memory_text(memory)}: lower it, or make several with other seeds"
        )


def _blocks(recipe: Recipe, threads: int) -> Generator[tuple[Drawn, list[bytes]]]:
    """A position from every game in turn, and the names of their classes."""
    (width, height), plies = recipe.start.size, recipe.plies

    def block(games: SeededGames, number: int) -> tuple[Drawn, list[bytes]]:
        boards = np.empty((_GAMES_PER_BLOCK, height, width), np.int8)
        played, passes = np.empty(len(boards), np.int16), np.empty(len(boards), np.int8)
        classes = np.empty((len(boards), 3), np.uint64)
        first, is_random = number * len(boards), recipe.slack is None
        games.draw(first, plies[0], plies[-1], is_random, boards, played, passes, classes)
        sides = (1 - played % 2 * 2).astype(np.int8)
        return Drawn(boards, sides, passes, played), classes.view("V24").ravel().tolist()

    players = [
        SeededGames(engine.game_for(recipe.start), recipe.seed, recipe.slack or 0)
        for _ in range(threads)
    ]
    with ThreadPoolExecutor(threads, thread_name_prefix="smallboard") as executor:
        for first in count(0, threads):
            yield from list(executor.map(block, players, count(first)))


def _too_few(recipe: Recipe, found: int) -> OptionError:
    where = f"--plies {recipe.plies_text}"
    if not found:
        return OptionError(f"every game is over before {where}: ask for fewer plies")
    wider = "--plies" if recipe.slack is None else "--plies or --slack"
    positions = "position" if found == 1 else "positions"
    return OptionError(
        f"play gives only {found:,} distinct {positions} at {where}, counting symmetric ones "
        f"once, and not {recipe.count:,}: lower --count, or widen {wider}"
    )

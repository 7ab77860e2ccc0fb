"""Draws distinct positions: one from each seeded game, in the order of the games."""

import logging
from collections.abc import Generator, Iterable, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smallboard import engine
from smallboard.errors import OptionError
from smallboard.games.position import Position
from smallboard.machine import machine_memory
from smallboard.options import memory_text
from smallboard.sampling.classes import classes_of
from smallboard.sampling.games import SeededGames
from smallboard.sampling.recipe import Recipe
from smallboard.saving import OnProgress
from smallboard.tables.batch import Picks

_GAMES_PER_BLOCK = 512
_BYTES_BESIDE_A_BOARD = 160  # mostly the name of its class, in a set that is growing
LEAST_PATIENCE = 200_000
"""Give up after this many games in a row with nothing new, or as many as there are positions."""

_log = logging.getLogger(__name__)


class Drawn(NamedTuple):
    """Positions, with the arrays that a `Batch` has and the moves played to reach each."""

    boards: NDArray[np.int8]
    sides: NDArray[np.int8]
    passes: NDArray[np.int8]
    plies: NDArray[np.int16]

    @classmethod
    def joined(cls, parts: Iterable["Drawn"]) -> "Drawn":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.sides)

    def part(self, picks: "Picks | list[int]") -> "Drawn":
        return Drawn(self.boards[picks], self.sides[picks], self.passes[picks], self.plies[picks])


def draw(recipe: Recipe, excluded: Set[bytes], threads: int, on_progress: OnProgress) -> Drawn:
    """The first `recipe.count` candidates."""
    parts, found = [], 0
    with closing(candidates(recipe, excluded, threads)) as blocks:
        for block in blocks:
            on_progress("drawing", found, recipe.count)
            parts.append(block.part(slice(recipe.count - found)))
            if (found := found + parts[-1].size) == recipe.count:
                return Drawn.joined(parts)
    raise OptionError(shortage(recipe, found))


def candidates(recipe: Recipe, excluded: Set[bytes], threads: int) -> Generator[Drawn]:
    """In blocks, until play gives no more. No two are symmetric, and none is a finished game."""
    game, fruitless_games = engine.game_for(recipe.start), 0
    seen: set[bytes] = set()
    with closing(_blocks(recipe, threads)) as blocks:
        while fruitless_games < max(LEAST_PATIENCE, len(seen)):
            block, seen_before, new = next(blocks), len(seen), []
            for row, name in enumerate(classes_of(game, block.boards, block.sides, block.passes)):
                if name not in seen:
                    seen.add(name)
                    if name not in excluded:
                        new.append(row)
            # An excluded position bears fruit too: the same seed gives all of those first.
            fruitless_games = 0 if len(seen) > seen_before else fruitless_games + _GAMES_PER_BLOCK
            if new:
                yield block.part(new)


def most_in_memory(start: Position) -> int:
    return machine_memory() // (_BYTES_BESIDE_A_BOARD + 2 * start.size.area)


def check_memory(recipe: Recipe) -> None:
    if recipe.count > (most := most_in_memory(recipe.start)):
        raise OptionError(
            f"--count can be at most {most:,} on this board, as a sample is drawn in memory and "
            f"there is {memory_text(machine_memory())}: lower it, or make several with other seeds"
        )


def warn_if_too_big(start: Position, drawn: Drawn) -> None:
    board, side, passes, _ = (column[drawn.plies.argmin()] for column in drawn)
    if engine.is_plainly_too_big(start.game.position(board, to_move=int(side), passes=int(passes))):
        _log.warning("Warning: some positions are probably too big to solve; raise --plies.")


def shortage(recipe: Recipe, found: int) -> str:
    """What to say when there are only `found` candidates."""
    where = f"--plies {recipe.plies_text}"
    wider = "--plies" if recipe.slack is None else "--plies or --slack"
    if recipe.exclude:
        where += " that --exclude allows"
    if not found and recipe.exclude:
        return f"play gives no position at {where}: change {wider}"
    if not found:
        return f"every game is over before {where}: ask for fewer plies"
    positions = "position" if found == 1 else "positions"
    return (
        f"play gives only {found:,} distinct {positions} at {where}, counting symmetric ones "
        f"once, and not {recipe.count:,}: lower --count, or widen {wider}"
    )


def _blocks(recipe: Recipe, threads: int) -> Generator[Drawn]:
    """A position from every game in turn that lasts long enough."""
    (width, height), plies = recipe.start.size, recipe.plies

    def block(games: SeededGames, number: int) -> Drawn:
        boards = np.empty((_GAMES_PER_BLOCK, height, width), np.int8)
        played, passes = np.empty(len(boards), np.int16), np.empty(len(boards), np.int8)
        first, is_random = number * len(boards), recipe.slack is None
        games.draw(first, plies[0], plies[-1], is_random, boards, played, passes)
        sides = (1 - played % 2 * 2).astype(np.int8)
        return Drawn(boards, sides, passes, played).part(np.flatnonzero(played >= 0))

    players = [
        SeededGames(engine.game_for(recipe.start), recipe.seed, recipe.slack or 0)
        for _ in range(threads)
    ]
    with ThreadPoolExecutor(threads, thread_name_prefix="smallboard") as executor:
        for first in count(0, threads):
            yield from list(executor.map(block, players, count(first)))

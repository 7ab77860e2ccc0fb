"""Rates a puzzle by how often a quick look at its moves picks a wrong one.

The look uses no network. Those rank most solutions first, and change when they are refitted.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from smallboard import engine
from smallboard.games.position import Position
from smallboard.sampling.filters import Puzzle
from smallboard.sampling.games import SeededGames

LOOKS = 100
GAMES_PER_LOOK = 4  # for each move; with fewer, easy and hard puzzles come closer together


class Rater:
    def __init__(self, start: Position, threads: int) -> None:
        self._players = [SeededGames(engine.game_for(start), 0, 0) for _ in range(threads)]

    def difficulties(self, puzzles: Sequence[Puzzle]) -> list[int]:
        """Each from 0 to `LOOKS`. It depends on the position alone."""
        threads, found = len(self._players), [0] * len(puzzles)

        def rate_share(first: int) -> None:
            look = self._players[first].looks_that_miss
            found[first::threads] = [
                look(moves.boards, moves.sides, moves.passes, solution, LOOKS, GAMES_PER_LOOK)
                for _, moves, solution in puzzles[first::threads]
            ]

        with ThreadPoolExecutor(threads, thread_name_prefix="smallboard") as executor:
            list(executor.map(rate_share, range(min(threads, len(puzzles)))))
        return found

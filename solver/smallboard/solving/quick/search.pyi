from array import array
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from smallboard.engine.core.game import Triple
from smallboard.engine.search.alphabeta import Search
from smallboard.games.move import Move

class QuickSearch:
    def __init__(self, search: Search) -> None: ...
    @property
    def search(self) -> Search: ...
    def solve(
        self, triple: Triple, alpha: int, beta: int, plies: int, work: int
    ) -> tuple[int, int, float, list[Move]] | None: ...
    def solve_rows(
        self,
        boards: NDArray[np.int8],
        sides: NDArray[np.int8],
        lower: NDArray[np.int8],
        upper: NDArray[np.int8],
        passes: NDArray[np.int8],
        next_row: array[int],
        work: int,
    ) -> None: ...
    def play_by(
        self, triple: Triple, plies: int, is_best: Callable[[int, Triple], bool]
    ) -> list[Move] | None: ...
    def after(self, triple: Triple, moves: Sequence[Move]) -> Triple | None: ...
    def final_margin(self, triple: Triple) -> int | None: ...

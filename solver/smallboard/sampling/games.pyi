from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from smallboard.engine.game import Game, _Node
from smallboard.engine.walk import Walk

class SeededGames(Walk):
    def __init__(self, game: Game, seed: int, slack: float) -> None: ...
    def nodes_of(self, number: int, is_random: Callable[[int], bool]) -> list[_Node]: ...
    def draw(
        self,
        first: int,
        least: int,
        most: int,
        is_random: bool,
        boards: NDArray[np.int8],
        plies: NDArray[np.int16],
        passes: NDArray[np.int8],
        classes: NDArray[np.uint64],
    ) -> None: ...

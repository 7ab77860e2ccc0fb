from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from smallboard.engine.core.game import Game, Triple
from smallboard.engine.core.stack import Stack

class SeededGames(Stack):
    def __init__(self, game: Game, seed: int, slack: float) -> None: ...
    def nodes_of(self, number: int, is_random: Callable[[int], bool]) -> list[Triple]: ...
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

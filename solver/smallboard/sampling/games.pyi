import numpy as np
from numpy.typing import NDArray

from smallboard.engine.core.game import Game
from smallboard.engine.core.stack import Stack

class SeededGames(Stack):
    def __init__(self, game: Game, seed: int, slack: float) -> None: ...
    def draw(
        self,
        first: int,
        least: int,
        most: int,
        is_random: bool,
        boards: NDArray[np.int8],
        plies: NDArray[np.int16],
        passes: NDArray[np.int8],
    ) -> None: ...
    def looks_that_miss(
        self,
        boards: NDArray[np.int8],
        sides: NDArray[np.int8],
        passes: NDArray[np.int8],
        solution: int,
        looks: int,
        games: int,
    ) -> int: ...

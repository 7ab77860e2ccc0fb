import numpy as np
from numpy.typing import NDArray

from smallboard.engine.core.game import Game

def classes_of(
    game: Game, boards: NDArray[np.int8], sides: NDArray[np.int8], passes: NDArray[np.int8]
) -> list[bytes]: ...

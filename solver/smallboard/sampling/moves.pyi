import numpy as np
from numpy.typing import NDArray

from smallboard.engine.core.stack import Stack

def count_moves(
    stack: Stack,
    boards: NDArray[np.int8],
    sides: NDArray[np.int8],
    passes: NDArray[np.int8],
    counts: NDArray[np.int64],
) -> None: ...
def play_moves(
    stack: Stack,
    boards: NDArray[np.int8],
    sides: NDArray[np.int8],
    passes: NDArray[np.int8],
    moves: NDArray[np.int8],
    child_boards: NDArray[np.int8],
    child_passes: NDArray[np.int8],
) -> None: ...

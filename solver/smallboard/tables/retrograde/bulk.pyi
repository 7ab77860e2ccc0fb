import numpy as np
from numpy.typing import NDArray

from smallboard.tables.retrograde.slots import Slots

def locate(
    slots: Slots,
    movers: NDArray[np.uint32],
    others: NDArray[np.uint32],
    numbers: NDArray[np.int64],
) -> None: ...
def unpack(
    slots: Slots,
    numbers: NDArray[np.int64],
    passes: NDArray[np.uint8],
    margins: NDArray[np.int8],
    movers: NDArray[np.uint32],
    others: NDArray[np.uint32],
) -> None: ...
def best_moves(
    slots: Slots,
    margins: memoryview,
    movers: NDArray[np.uint32],
    others: NDArray[np.uint32],
    passes: NDArray[np.uint8],
) -> list[str]: ...

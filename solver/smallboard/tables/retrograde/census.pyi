import numpy as np
from numpy.typing import NDArray

from smallboard.tables.retrograde.slots import Slots

def tally(
    slots: Slots,
    states: NDArray[np.uint8],
    margins: NDArray[np.int8],
    first: int,
    last: int,
) -> NDArray[np.int64]: ...

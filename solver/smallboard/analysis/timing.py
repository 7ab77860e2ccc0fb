"""Time management: how a limited time is shared between proving, estimating and bounding."""

import math
from typing import NamedTuple

_LONGEST_FORECAST = 30.0
_TOO_SHORT_TO_TRY = 0.5  # on a board that is too big, a try would only get its moves in order
_LEAST_BOUNDING = 0.02  # with less, the favourite is often not backed, and a worse move is named


class Shares(NamedTuple):
    """Seconds for a first try at the proof, then for estimates, and then for bounds."""

    proving: float
    forecasting: float
    bounding: float


def shares_of(seconds: float, is_too_big: bool) -> Shares:
    if seconds == math.inf:
        return Shares(seconds, 0.0, 0.0)
    if is_too_big:
        proving = 0.15 * max(seconds - _TOO_SHORT_TO_TRY, 0)
        bounding = 0.1 * seconds
        return Shares(proving, min(seconds - proving - bounding, _LONGEST_FORECAST), bounding)
    forecasting = min(0.5 * seconds, 0.3 + 0.03 * seconds, _LONGEST_FORECAST)
    bounding = max(0.13 * seconds, min(0.4 * seconds, _LEAST_BOUNDING))
    return Shares(seconds - forecasting - bounding, forecasting, bounding)

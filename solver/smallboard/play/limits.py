"""The limits of each search in a game or a review, where the caller may have set none."""

from enum import Enum
from typing import Final, TypedDict

from smallboard.options import check_limits

USUAL_SECONDS = 1.0


class Unset(Enum):
    """The default of a time limit for which None means no limit at all."""

    UNSET = "unset"


UNSET: Final = Unset.UNSET


class Limits(TypedDict, total=False):
    """Keywords of `solve` and `analyze`."""

    time_limit: float | None
    node_limit: int | None
    soft_time_limit: float | None


def move_limits(time_limit: float | Unset | None, node_limit: int | None) -> Limits:
    """The caller's, or else the usual time, which gives way to what a table claims."""
    if time_limit is UNSET and node_limit is None:
        return {"soft_time_limit": USUAL_SECONDS}
    return {"time_limit": seconds_each(time_limit, node_limit), "node_limit": node_limit}


def seconds_each(time_limit: float | Unset | None, node_limit: int | None) -> float | None:
    """The time limit, checked. One on nodes replaces the usual time, so that no clock counts."""
    if time_limit is UNSET:
        time_limit = USUAL_SECONDS if node_limit is None else None
    check_limits(time_limit, node_limit)
    return time_limit

"""What an opponent and a review ask of a solver, here or on a server, and within what limits."""

import threading
from enum import Enum
from typing import Final, Protocol, TypedDict

from smallboard.answer import Analysis, Answer
from smallboard.games.position import Position
from smallboard.options import check_limits


class Adviser(Protocol):
    """A `Solver`, or a `smallboard_service.Client`."""

    def solve(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
        komi: float = 0.0,
        line: bool = True,
        stop: threading.Event | None = None,
    ) -> Answer: ...

    def analyze(
        self,
        position: Position,
        *,
        time_limit: float | None = None,
        node_limit: int | None = None,
        soft_time_limit: float | None = None,
        komi: float = 0.0,
    ) -> Analysis: ...


USUAL_SECONDS = 1.0


class Unset(Enum):
    """The default of a time limit for which None means no limit at all."""

    UNSET = "unset"


UNSET: Final = Unset.UNSET


class LimitArguments(TypedDict, total=False):
    """Keywords of `solve` and `analyze`."""

    time_limit: float | None
    node_limit: int | None
    soft_time_limit: float | None


def move_limits(time_limit: float | Unset | None, node_limit: int | None) -> LimitArguments:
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

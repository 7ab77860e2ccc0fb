"""What an opponent and a review need of a solver, which may be here or on a server."""

import threading
from typing import Protocol

from smallboard.answer import Analysis, Answer
from smallboard.games.position import Position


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

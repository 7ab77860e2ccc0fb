"""Finds out whether a search is long enough to need a checkpoint."""

import threading
from collections.abc import Callable

from smallboard.answer import Answer, Progress

# A shorter search is cheaper to lose than to keep in a checkpoint.
LONG_SECONDS = 60.0


def unless_long(solve: Callable[..., Answer]) -> Answer | None:
    """The answer, or None if the search was stopped after `LONG_SECONDS`."""
    is_long = threading.Event()

    def watch(progress: Progress) -> None:
        if progress.answer.seconds > LONG_SECONDS:
            is_long.set()

    answer = solve(stop=is_long, on_progress=watch)
    return None if answer.timed_out and is_long.is_set() else answer

"""Keeps the time for one question: its limit, the caller's stop signal and its progress reports."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic

_SECONDS_BETWEEN_CHECKS = 0.01
SECONDS_BETWEEN_REPORTS = 0.25


class TimeUp(Exception):  # noqa: N818 - an ordinary end of a search, not an error
    """The time limit has passed, or the caller asked to stop."""


class Deadline:
    def __init__(
        self, time_limit: float | None = None, stop: threading.Event | None = None
    ) -> None:
        self.on_report: Callable[[], None] | None = None
        self._began = monotonic()
        self._end = self._began + (math.inf if time_limit is None else time_limit)
        self._next_report = self._began + SECONDS_BETWEEN_REPORTS
        self._stop = stop

    @property
    def elapsed(self) -> float:
        return monotonic() - self._began

    @property
    def is_stopped(self) -> bool:
        return self._stop is not None and self._stop.is_set()

    @property
    def is_up(self) -> bool:
        return monotonic() >= self._end or self.is_stopped

    @property
    def remaining(self) -> float:
        return max(0.0, self._end - monotonic())

    @property
    def patience(self) -> float:
        """How long to wait for a thread before the next `check`."""
        return min(_SECONDS_BETWEEN_CHECKS, self.remaining)

    def hold_back(self, seconds: float) -> None:
        """End the search this much sooner, to leave time for what must follow it."""
        self._end -= seconds

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Cut the block short after this long, or when the search must end, without an error."""
        end = self._end
        self._end = min(end, monotonic() + seconds)
        try:
            with suppress(TimeUp):
                yield
        finally:
            self._end = end

    def check(self) -> None:
        """Raise TimeUp if the search must end; report progress if that is due."""
        if self.is_up:
            raise TimeUp
        if self.on_report and monotonic() >= self._next_report:
            self.on_report()
            self._next_report = monotonic() + SECONDS_BETWEEN_REPORTS

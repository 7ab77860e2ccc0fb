"""The progress bars of a long search, and of a file of positions."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, Self

from smallboard import Analysis, Progress
from smallboard.cli.text.answer import WIDTH, abbreviated, bounds

if TYPE_CHECKING:
    from tqdm import tqdm

QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_DRAWS = 0.1


class ProgressBar:
    """Appears on a terminal once a search has run for a second, and is wiped when it ends."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    @property
    def callback(self) -> Callable[[Progress], None] | None:
        """The solver's `on_progress`: None when no one is there to see it."""
        return self._show if _is_watched() else None

    def _show(self, progress: Progress) -> None:
        answer = progress.answer
        if answer.seconds < QUIET_SECONDS:
            return
        from tqdm import tqdm  # here, as a short search should not wait for the import

        known = f"score {bounds(answer)}, best {answer.best_move}"
        if isinstance(answer, Analysis):
            solved = sum(move.score is not None for move in answer.moves)
            known = f"score {bounds(answer)}, {solved}/{len(answer.moves)} moves"
        speed = f"{abbreviated(answer.nodes / answer.seconds)} nodes/s"
        elapsed = tqdm.format_interval(answer.seconds)
        pace = f"{speed}, {elapsed}"
        if progress.seconds_left:
            pace = f"{'-'.join(map(_rough_time, progress.seconds_left))} left, {speed}"
        layout = f"{known}, this proof {progress.proof_done:4.0%}|{{bar}}| {pace}"
        if self._bar is None:
            self._bar = tqdm(total=1, bar_format="{desc}", leave=False, nrows=2)
        self._bar.ncols = _width()
        self._bar.bar_format = layout
        self._bar.n = progress.proof_done
        self._bar.refresh()


class FileProgressBar(ProgressBar):
    """Counts the lines that are answered, and shows the bounds of a position that takes long."""

    def __init__(self, count_lines: Callable[[], int | None]) -> None:
        super().__init__()
        self._total = count_lines() if _is_watched() else None
        self._began = time.monotonic()
        self._next_draw = self._began + QUIET_SECONDS
        self._line = 0
        self._shares_terminal = sys.stdout is not None and sys.stdout.isatty()

    @contextmanager
    def advancing_to(self, line: int) -> Iterator[None]:
        """Print the line's answer inside this, and it will not run into the bar."""
        is_in_the_way = self._shares_terminal and self._bar is not None
        if self._bar is not None and is_in_the_way:
            self._bar.clear()
        yield
        self._line = line
        if is_in_the_way or (time.monotonic() >= self._next_draw and _is_watched()):
            self._draw("")

    def _show(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_draw:
            self._draw(f", next: score {bounds(progress.answer)}")

    def _draw(self, note: str) -> None:
        from tqdm import tqdm  # here, as a short file should not wait for the import

        now = time.monotonic()
        self._next_draw = now + _SECONDS_BETWEEN_DRAWS
        if self._bar is None:
            self._bar = tqdm(total=1, bar_format="{desc}", leave=False, nrows=2)
        done = f"line {self._line:,}"
        if self._total:
            self._bar.n = min(1, self._line / self._total)
            done += f" of {max(self._line, self._total):,} {self._bar.n:4.0%}|{{bar}}|"
        self._bar.ncols = _width()
        self._bar.bar_format = f"{done} {tqdm.format_interval(now - self._began)}{note}"
        self._bar.refresh()


def _rough_time(seconds: float) -> str:
    for unit, length in (("y", 365 * 86400), ("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= 2 * length:
            return f"{abbreviated(round(seconds / length))}{unit}"
    return f"{seconds:.0f}s"


def _is_watched() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


def _width() -> int:
    """The margin is for the terminal's echo of Ctrl-C, which would otherwise wrap the line."""
    return (os.get_terminal_size(sys.stderr.fileno()).columns or WIDTH) - len(" ^C")

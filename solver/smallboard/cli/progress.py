"""The progress bar of a long search."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn, Self

from smallboard import Analysis, Progress
from smallboard.cli.text import WIDTH, abbreviated, bounds

if TYPE_CHECKING:
    from tqdm import tqdm

QUIET_SECONDS = 1.0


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
        return self._show if sys.stderr is not None and sys.stderr.isatty() else None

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
        layout = f"{known}, this proof {progress.proof_done:4.0%}|{{bar}}| {speed}, {elapsed}"
        if self._bar is None:
            self._bar = tqdm(total=1, bar_format="{desc}", leave=False, nrows=2)
        # The margin is for the terminal's echo of Ctrl-C, which would otherwise wrap the line.
        self._bar.ncols = (os.get_terminal_size(sys.stderr.fileno()).columns or WIDTH) - len(" ^C")
        self._bar.bar_format = layout
        self._bar.n = progress.proof_done
        self._bar.refresh()

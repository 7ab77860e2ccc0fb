"""Shows how a long job of several stages is going."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from smallboard.saving import OnProgress


@contextmanager
def stage_bars() -> Iterator["OnProgress"]:
    """A bar for each stage in turn, on a terminal; and anywhere, what its workspace has to say."""
    from tqdm import tqdm

    bars: dict[str, tqdm[NoReturn]] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in bars:
            stack.close()
            bar = tqdm(desc=stage, initial=done, total=total, unit="", leave=False, disable=None)
            bars[stage] = stack.enter_context(bar)
        bars[stage].update(done - bars[stage].n)

    log, handler = logging.getLogger("smallboard.building"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    log.propagate = False  # with --cluster the root has a handler too
    try:
        with ExitStack() as stack:
            yield show
    finally:
        log.removeHandler(handler)
        log.propagate = True

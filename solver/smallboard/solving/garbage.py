"""Keeps Python's garbage collector out of the way of a limit on time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """For a short block that makes objects for each of thousands of moves, and no cycles.

    So many would set off a collection of the whole heap, which takes longer than making them.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

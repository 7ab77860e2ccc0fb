"""Keeps the unpacked blocks of all tables within one limit."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

_ENTRY_BYTES = 300  # what Python spends on an entry besides its contents


def sized_cache(capacity: int) -> LRUCache[Any, tuple[Any, int]]:
    """For values paired with their sizes in bytes. One that cannot fit is a ValueError."""
    return LRUCache(capacity, getsizeof=lambda held: held[1] + _ENTRY_BYTES)


_blocks = sized_cache(256 << 20)
_lock = threading.Lock()
# Or a child could inherit it from a thread that it does not have, locked for ever.
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


def limit_blocks(capacity: int) -> None:
    """Keep this many bytes of blocks from now on."""
    global _blocks
    _blocks = sized_cache(capacity)


def cached(read: Callable[[int], T], size_of: Callable[[T], int]) -> Callable[[int], T]:
    """`read`, which unpacks the block with a given number, with its results kept."""
    table = object()

    def block(number: int) -> T:
        found: T
        with _lock:
            held = _blocks.get((table, number))
        if held is None:
            held = (found := read(number)), size_of(found)
            with _lock, suppress(ValueError):
                _blocks[table, number] = held
        found, _ = held
        return found

    return block


def size_of_texts(*texts: str) -> int:
    """Roughly, with their places in a dict or a list."""
    return sum(map(len, texts)) + 80 * len(texts)

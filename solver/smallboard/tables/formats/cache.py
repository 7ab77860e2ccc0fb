"""Keeps the unpacked blocks of all tables within one limit."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

# What Python spends on an entry besides its contents.
_ENTRY_BYTES = 300


class SizedCache(Generic[Value]):
    """Up to `capacity` bytes, in which the least recently used make room. Threads may share it."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._entries = OrderedDict[Hashable, tuple[Value, int]]()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        # With no lock, as this is most of a look-up. Each step is atomic.
        try:
            self._entries.move_to_end(key)
            return self._entries[key][0]
        except KeyError:
            return None

    def add(self, key: Hashable, value: Value, size: int) -> None:
        with self._lock:
            if key in self._entries:
                return
            self._entries[key] = value, size + _ENTRY_BYTES
            self._bytes += size + _ENTRY_BYTES
            while self._bytes > self.capacity:
                _, (_, freed) = self._entries.popitem(last=False)
                self._bytes -= freed


BLOCKS = SizedCache[Any](256 << 20)


def cached(read: Callable[[int], Value], size_of: Callable[[Value], int]) -> Callable[[int], Value]:
    """`read`, which unpacks the block with a given number, with its results kept in `BLOCKS`."""
    table = object()

    def block(number: int) -> Value:
        found: Value | None = BLOCKS.get((table, number))
        if found is None:
            BLOCKS.add((table, number), found := read(number), size_of(found))
        return found

    return block


def size_of_texts(*texts: str) -> int:
    """Roughly, with their places in a dict or a list."""
    return sum(map(len, texts)) + 80 * len(texts)

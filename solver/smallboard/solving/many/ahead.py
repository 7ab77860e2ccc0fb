"""Reads ahead on another thread, so that waiting for input delays no answer and no stop."""

import signal
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_CHECKS = 0.05


def read_ahead(items: Iterable[T], most: int, stop: threading.Event | None) -> Generator[T]:
    """`items` in order, until `stop`. No more than `most` wait to be taken."""
    queue: Queue[Any] = Queue(most)
    is_unwanted, end = threading.Event(), object()

    def guarded() -> Iterator[Any]:
        try:
            yield from items
        except Exception as error:
            yield error
        yield end

    def draw() -> None:
        # Threads started from here inherit this, and leave Ctrl-C to the one that waits for it.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        for item in guarded():
            while not is_unwanted.is_set():
                with suppress(Full):
                    queue.put(item, timeout=_SECONDS_BETWEEN_CHECKS)
                    break
            else:
                return

    reader = threading.Thread(target=draw, name="smallboard-reader", daemon=True)
    reader.start()
    try:
        while stop is None or not stop.is_set():
            try:
                item = queue.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except Empty:
                if reader.is_alive() or not queue.empty():
                    continue
                raise MemoryError from None  # nothing else keeps it from passing its error on
            if item is end:
                return
            if isinstance(item, Exception):
                raise item
            yield item
    finally:
        is_unwanted.set()

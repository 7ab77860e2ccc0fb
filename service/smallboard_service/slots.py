"""Admission: a bounded number of searches run, a bounded number wait, the rest are refused."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from smallboard_service import metrics
from smallboard_service.errors import too_busy

Result = TypeVar("Result")


class SearchSlots:
    """Runs searches on threads, first come first served. Belongs to one event loop."""

    def __init__(self, running: int, waiting: int) -> None:
        self._threads = ThreadPoolExecutor(
            running, thread_name_prefix="search", initializer=_give_way
        )
        self._free = asyncio.Semaphore(running)
        self._capacity = running + waiting
        self._admitted: set[threading.Event] = set()
        self.halted = False

    @property
    def all_busy(self) -> bool:
        return self._free.locked()

    async def run(
        self, search: Callable[[threading.Event], Result], latest: float
    ) -> Result | None:
        """The result of `search(stop)`; None if no slot comes free by the loop's time `latest`.

        Cancelling the caller sets `stop`.
        """
        if self.halted:
            return None
        if len(self._admitted) >= self._capacity:
            raise too_busy("the queue of searches is full: try again later")
        stop = threading.Event()
        self._admitted.add(stop)
        try:
            if not await self._take_slot(latest):
                return None
            try:
                # After a cancel, the pool keeps the next search back until this one has stopped.
                with metrics.RUNNING.track_inprogress():
                    return await asyncio.wrap_future(self._threads.submit(search, stop))
            finally:
                self._free.release()
        finally:
            stop.set()
            self._admitted.remove(stop)

    def halt(self) -> None:
        """Stop every search, running or waiting, and start no more."""
        self.halted = True
        for stop in self._admitted:
            stop.set()

    async def _take_slot(self, latest: float) -> bool:
        try:
            async with asyncio.timeout_at(latest):
                with metrics.WAITING.track_inprogress():
                    return await self._free.acquire()
        except TimeoutError:
            return False


def _give_way() -> None:
    """Lower the priority of this thread and those it starts, so that quick work gets a core."""
    if sys.platform == "linux":  # elsewhere the whole process would give way
        os.nice(5)

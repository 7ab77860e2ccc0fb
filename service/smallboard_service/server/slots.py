"""A bounded number of searches run, a bounded number wait, and each caller gets its share."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import attrgetter
from typing import TypeVar

from smallboard_service.server import metrics
from smallboard_service.server.errors import RefusalError, too_busy
from smallboard_service.server.fair_queue import Account, FairQueue, Ticket

T = TypeVar("T")

_SECONDS_BETWEEN_CHECKS = 0.05
_LEAST_TURN_SECONDS = 1.0
# A search that goes on keeps its proofs but not its estimates, so it needs time for new ones.
_LEAST_SECONDS_TO_GO_ON = 0.25


class SearchSlots:
    """Runs searches on threads. Belongs to one event loop."""

    def __init__(self, running: int, waiting: int) -> None:
        self._threads = ThreadPoolExecutor(running, thread_name_prefix="search")
        self._queue = FairQueue(running)
        self._most_waiting = waiting
        self._stops: dict[Ticket, threading.Event] = {}
        self._next_check: asyncio.TimerHandle | None = None
        self.halted = False

    @property
    def all_busy(self) -> bool:
        return self._queue.all_busy

    @property
    def would_refuse(self) -> bool:
        """A search of the call in hand."""
        return self._is_full and self._to_displace(self._queue.ticket()) is None

    async def run(
        self,
        search: Callable[[threading.Event], T],
        latest: float,
        is_unfinished: Callable[[T], bool] = lambda _: False,
    ) -> T | None:
        """The result of `search(stop)`; None if no slot comes free by the loop's time `latest`.

        Cancelling the caller sets `stop`. So may another caller's claim to the slot: if the result
        then `is_unfinished`, `search` is called again in its turn.
        """
        ticket, result = self._queue.ticket(), None
        if self._is_full:
            if (displaced := self._to_displace(ticket)) is None:
                raise queue_is_full()
            self._queue.dismiss(displaced)
        while not self.halted and await self._take_slot(ticket, latest):
            stop = self._stops[ticket] = threading.Event()
            if self.halted:
                stop.set()
            try:
                # After a cancel, the pool keeps the next search back until this one has stopped.
                with metrics.RUNNING.track_inprogress():
                    result = await asyncio.wrap_future(self._threads.submit(search, stop))
                gave_way = stop.is_set()
            finally:
                self._stops.pop(ticket).set()
                self._queue.release(ticket)
            latest -= _LEAST_SECONDS_TO_GO_ON
            if not (gave_way and is_unfinished(result) and time.monotonic() < latest):
                break
        return result

    def halt(self) -> None:
        """Stop every search, running or waiting, and start no more."""
        self.halted = True
        for stop in self._stops.values():
            stop.set()
        for ticket in list(self._queue.waiting):
            self._queue.dismiss(ticket)

    @property
    def _is_full(self) -> bool:
        return self.all_busy and len(self._queue.waiting) >= self._most_waiting

    def _to_displace(self, ticket: Ticket) -> Ticket | None:
        """The last to come of the caller with most searches, if that would leave it no fewer."""
        leads = {each: each.lead_over(ticket, _searches) for each in reversed(self._queue.waiting)}
        most = max(leads, key=leads.__getitem__, default=None)
        return most if most and leads[most] > 1 else None

    async def _take_slot(self, ticket: Ticket, latest: float) -> bool:
        if self.all_busy and self._next_check is None:
            self._check_later()
        with metrics.WAITING.track_inprogress():
            return await self._queue.take(ticket, latest)

    def _check_later(self) -> None:
        loop = asyncio.get_running_loop()
        self._next_check = loop.call_later(_SECONDS_BETWEEN_CHECKS, self._make_way)

    def _make_way(self) -> None:
        """Stop a search whose caller has more slots than that of the next in line.

        If that only turns the tables, it must first have run as long as the other has in all. So
        turns double in length, and no search begins again more than a few times.
        """
        self._next_check = None
        if not self._queue.waiting:
            return
        self._check_later()
        if any(stop.is_set() for stop in self._stops.values()):
            return
        waiting = self._queue.next_in_line()
        long_ago = time.monotonic() - max(waiting.seconds, _LEAST_TURN_SECONDS)
        leads = {each: each.lead_over(waiting, attrgetter("running")) for each in self._stops}
        if due := [each for each in leads if leads[each] > (0 if each.began < long_ago else 1)]:
            self._stops[max(due, key=leads.__getitem__)].set()


def queue_is_full() -> RefusalError:
    return too_busy("the queue of searches is full: try again later")


def _searches(account: Account) -> int:
    return account.running + account.waiting

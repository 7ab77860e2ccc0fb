"""Shares a few places among callers: whoever has had least goes next."""

import asyncio
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from operator import methodcaller
from typing import TypeVar
from weakref import WeakKeyDictionary

from smallboard_service.server.callers import Party
from smallboard_service.server.calls import current_caller
from smallboard_service.server.errors import too_busy

T = TypeVar("T")

_HALF_LIFE_SECONDS = 0.5
_SECONDS_OF_LIGHT_USE = 0.02
_SPARE_PLACES = 2


class Account:
    """What one host, connection or call has of one queue."""

    def __init__(self) -> None:
        self.running = 0
        self.waiting = 0
        self._seconds = 0.0
        self._charged_at = 0.0

    def load(self, now: float) -> tuple[int, float]:
        # Rounded, so that old use comes to nothing, and newcomers cannot go first for ever.
        return self.running, round(self._recent_seconds(now), 3)

    def is_light(self, now: float) -> bool:
        return not self.running and self._recent_seconds(now) < _SECONDS_OF_LIGHT_USE

    def charge(self, seconds: float, now: float) -> None:
        self._seconds, self._charged_at = self._recent_seconds(now) + seconds, now

    def _recent_seconds(self, now: float) -> float:
        return self._seconds * math.exp2((self._charged_at - now) / _HALF_LIFE_SECONDS)


class Ticket:
    """One piece of work, which may take several turns."""

    def __init__(self, accounts: list[Account]) -> None:
        self.accounts = accounts
        self.began = 0.0
        self.seconds = 0.0
        """Of the turns that have ended."""

    def lead_over(self, other: "Ticket", count: Callable[[Account], int]) -> int:
        """How many more its caller has than the other's. Calls on one connection are one caller."""
        for own, others in zip(self.accounts[:-1], other.accounts, strict=False):
            if own is not others:
                return count(own) - count(others)
        return 0


class FairQueue:
    """Belongs to one event loop."""

    def __init__(self, places: int, *, has_spares: bool = False) -> None:
        """Spare places let light users pass: one is for any such call, one for a connection."""
        self.waiting: dict[Ticket, asyncio.Future[bool]] = {}
        self._places = places
        self._has_spares = has_spares
        self._running: set[Ticket] = set()
        self._accounts = WeakKeyDictionary[Party, Account]()

    @property
    def all_busy(self) -> bool:
        return len(self._running) >= self._places

    def ticket(self) -> Ticket:
        """For the call in hand."""
        return Ticket([self._accounts.setdefault(party, Account()) for party in current_caller()])

    async def take(self, ticket: Ticket, latest: float = math.inf) -> bool:
        """Wait for a place, which must be released. False if none comes by the time `latest`."""
        if self._has_place_for(ticket):
            self._begin(ticket)
            return True
        loop = asyncio.get_running_loop()
        verdict: asyncio.Future[bool] = loop.create_future()
        self.waiting[ticket] = verdict
        for account in ticket.accounts:
            account.waiting += 1
        timer = loop.call_at(latest, self.dismiss, ticket) if latest < math.inf else None
        try:
            return await verdict
        except asyncio.CancelledError:
            self.dismiss(ticket)
            if ticket in self._running:
                self.release(ticket)
            raise
        finally:
            if timer:
                timer.cancel()

    def release(self, ticket: Ticket) -> None:
        now = time.monotonic()
        self._running.remove(ticket)
        ticket.seconds += now - ticket.began
        for account in ticket.accounts:
            account.running -= 1
            account.charge(now - ticket.began, now)
        if self.waiting and self._has_place_for(following := self.next_in_line()):
            self._begin(following)
            self._end_wait(following, True)

    def dismiss(self, ticket: Ticket) -> None:
        """If it is waiting, it gets no place."""
        if ticket in self.waiting:
            self._end_wait(ticket, False)

    def next_in_line(self) -> Ticket:
        """Of the host that has had least, and so on down. Among equals, the first to come."""
        tickets, load = list(self.waiting), methodcaller("load", time.monotonic())
        for level in range(len(tickets[0].accounts)):
            least = min(dict.fromkeys(each.accounts[level] for each in tickets), key=load)
            tickets = [each for each in tickets if each.accounts[level] is least]
        return tickets[0]

    def _has_place_for(self, ticket: Ticket) -> bool:
        places, now = self._places, time.monotonic()
        if self._has_spares:
            places += sum(account.is_light(now) for account in ticket.accounts[-_SPARE_PLACES:])
        return len(self._running) < places

    def _begin(self, ticket: Ticket) -> None:
        self._running.add(ticket)
        ticket.began = time.monotonic()
        for account in ticket.accounts:
            account.running += 1

    def _end_wait(self, ticket: Ticket, has_place: bool) -> None:
        for account in ticket.accounts:
            account.waiting -= 1
        if not (verdict := self.waiting.pop(ticket)).cancelled():
            verdict.set_result(has_place)


class Workers:
    """Threads for short work that would hold up the loop. A call has one piece at a time."""

    def __init__(self, name: str, rest: float = 0) -> None:
        """With a `rest`, one thread does all, and after each piece pauses so many times as long."""
        # The work needs the GIL, so a second thread is of use only to pass a long piece.
        self._queue = FairQueue(1, has_spares=not rest)
        self._threads = ThreadPoolExecutor(1 if rest else 1 + _SPARE_PLACES, name)
        self._rest = rest

    @property
    def backlog(self) -> int:
        return len(self._queue.waiting)

    async def run(self, work: Callable[[], T], latest: float = math.inf) -> T:
        """Raises RefusalError if the work cannot begin by the time `latest`."""
        if not await self._queue.take(ticket := self._queue.ticket(), latest):
            raise too_busy()
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            rest = self._rest * (time.monotonic() - ticket.began)
            asyncio.get_running_loop().call_later(rest, self._queue.release, ticket)

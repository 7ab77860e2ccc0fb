"""Who is asking, as far as a server can tell, and how much each may hold open."""

import ipaddress
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

from smallboard_service.server.errors import too_busy

_SHARE_OF_A_HOST = 7 / 8


class Party:
    """A host, a connection or a call. It is forgotten when nothing refers to it."""


_parties = WeakValueDictionary[tuple[str, ...], Party]()


class Caller(NamedTuple):
    """Work is shared among hosts, a host's among its connections, and theirs among their calls."""

    host: Party
    connection: Party
    call: Party

    @classmethod
    def at(cls, address: str, port: str) -> "Caller":
        host = _parties.setdefault((_network_of(address),), Party())
        return cls(host, _parties.setdefault((address, port), Party()), Party())


@lru_cache(1024)
def _network_of(address: str) -> str:
    """An IPv6 host may use any address of its /64."""
    if ":" not in address:
        return address
    parsed = ipaddress.IPv6Address(address)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class Admission:
    """Bounds what is open at once, in such a way that no caller can take it all.

    A host may take 7/8 of what other hosts leave, and a connection half of what is left to it.
    """

    def __init__(self, most: int, what: str) -> None:
        self._most = most
        self._what = what
        self._total = 0
        self._held = Counter[Party]()

    @contextmanager
    def of(self, caller: Caller) -> Iterator[None]:
        """Hold a place for the block, or raise RefusalError."""
        held, parties = self._held, (caller.host, caller.connection)
        of_others = self._total - held[caller.host]
        room = _SHARE_OF_A_HOST * (self._most - of_others) - held[caller.host]
        if held[caller.connection] >= room:
            raise too_busy(f"too many {self._what} are open: end some, or try again later")
        self._total += 1
        for party in parties:
            held[party] += 1
        try:
            yield
        finally:
            self._total -= 1
            for party in parties:
                held[party] -= 1
                if not held[party]:
                    del held[party]

"""Carries the pages of each worker's journal to the others, in place of a shared table."""

from collections import deque
from collections.abc import Iterable

_PAGES_KEPT = 1000
_BYTES_PER_JOB = 4 << 20


class Broadcast:
    """A page that is never delivered costs only time, so the newest go first."""

    def __init__(self) -> None:
        self._history: deque[bytes] = deque(maxlen=_PAGES_KEPT)
        self._undelivered: dict[str, deque[bytes]] = {}

    def address(self, workers: Iterable[str]) -> None:
        """Serve just these from now on. A newcomer is owed what came before."""
        owed = self._undelivered
        self._undelivered = {w: owed[w] if w in owed else self._history.copy() for w in workers}

    def send(self, page: bytes, sender: str | None) -> None:
        if page:
            self._history.append(page)
            for worker, pages in self._undelivered.items():
                if worker != sender:
                    pages.append(page)

    def take(self, worker: str) -> bytes:
        owed, room = self._undelivered[worker], _BYTES_PER_JOB
        pages = []
        while owed and room > 0:
            pages.append(owed.pop())
            room -= len(pages[-1])
        return b"".join(pages)

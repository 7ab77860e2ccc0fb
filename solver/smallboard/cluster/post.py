"""Carries findings between workers, which stands in for a shared transposition table."""

import pickle
from collections import deque
from collections.abc import Iterable

from smallboard.search.task import Finding

_FINDINGS_PER_PARCEL = 2000
_PARCELS_KEPT = 1000
# For one task of every worker together, so that the traffic does not grow as their square.
_BYTES_PER_ROUND = 2 << 20


class Post:
    """A finding that is never delivered costs only time, so the newest go first."""

    def __init__(self) -> None:
        self._loose: list[Finding] = []
        self._history: deque[bytes] = deque(maxlen=_PARCELS_KEPT)
        self._undelivered: dict[str, deque[bytes]] = {}

    def address(self, workers: Iterable[str]) -> None:
        """Serve just these from now on. A newcomer is owed what came before."""
        owed = self._undelivered
        self._undelivered = {w: owed[w] if w in owed else self._history.copy() for w in workers}

    def add(self, finding: Finding) -> None:
        self._loose.append(finding)
        if len(self._loose) >= _FINDINGS_PER_PARCEL:
            self._send_loose()

    def send(self, findings: list[Finding], sender: str | None) -> None:
        if findings:
            self._history.append(parcel := pickle.dumps(findings))
            for worker, parcels in self._undelivered.items():
                if worker != sender:
                    parcels.append(parcel)

    def take(self, worker: str) -> list[bytes]:
        self._send_loose()
        owed, room = self._undelivered[worker], _BYTES_PER_ROUND // len(self._undelivered)
        parcels = []
        while owed and room > 0:
            parcels.append(owed.pop())
            room -= len(parcels[-1])
        return parcels

    def _send_loose(self) -> None:
        self.send(self._loose, None)
        self._loose = []
